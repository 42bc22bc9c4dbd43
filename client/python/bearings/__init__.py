"""A robot's client for a Bearings server. Start with `Robot`."""

from bearings.answer import Action, Advice, Answer, Estimate, Fault, Place, State
from bearings.camera import Calibration, Camera, Mount
from bearings.errors import BearingsError, RefusedError, UnavailableError
from bearings.pose import Pose
from bearings.robot import Robot

__all__ = [
    "Action",
    "Advice",
    "Answer",
    "BearingsError",
    "Calibration",
    "Camera",
    "Estimate",
    "Fault",
    "Mount",
    "Place",
    "Pose",
    "RefusedError",
    "Robot",
    "State",
    "UnavailableError",
]
