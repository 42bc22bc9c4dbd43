apiVersion: v2
name: bearings
description: Localizes robots from one camera
version: 0.1.0
appVersion: 0.1.0
