"""python_client.py HOST:PORT IMAGE: calls the server with nothing but code generated from the protos."""

import sys
from pathlib import Path

import grpc
from bearings.v1 import localization_pb2 as api
from bearings.v1 import localization_pb2_grpc as stubs

channel = grpc.insecure_channel(sys.argv[1], [("grpc.enable_http_proxy", 0)])
service = stubs.LocalizationServiceStub(channel)
robot = {"model": {"name": "site"}, "setup": {"cameras": [{"as_in_survey": {}}]}}
image = {"data": Path(sys.argv[2]).read_bytes()}

single = service.Locate(api.LocateRequest(**robot, image=image, table={"headings": 8}))
assert single.answer.posterior.places[0].probability > 0
assert abs(sum(single.table.probabilities) + single.table.nowhere - 1) < 1e-3

requests = [api.LocalizeRequest(open={**robot, "answer_every_frame": True})]
requests += [api.LocalizeRequest(frame={"sequence": n, "image": image}) for n in range(1, 51)]
opened, *answers = service.Localize(iter(requests))
assert opened.opened.model.map_id
assert [response.answer.sequence for response in answers] == list(range(1, 51))
assert answers[0].answer.posterior == single.answer.posterior
