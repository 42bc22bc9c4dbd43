"""The API's messages, built from the protos' descriptors.

Generated modules would tie the package to a range of protobuf releases, and installing it to protoc.
After a change to the protos, from the top of the repository:

    protoc -Iproto --include_imports -o client/python/bearings/api.binpb bearings/v1/localization.proto
"""

from importlib import resources
from typing import Any, TypeAlias

from google.protobuf import descriptor_pb2, message_factory

# Made at run time, so they have no static type. None of them leaves the package.
Message: TypeAlias = Any

FILES = descriptor_pb2.FileDescriptorSet.FromString(
    resources.files("bearings").joinpath("api.binpb").read_bytes()
).file
_CLASSES: dict[str, Any] = message_factory.GetMessages(list(FILES))

OpenSession = _CLASSES["bearings.v1.OpenSession"]
LocalizeRequest = _CLASSES["bearings.v1.LocalizeRequest"]
LocalizeResponse = _CLASSES["bearings.v1.LocalizeResponse"]
LocateRequest = _CLASSES["bearings.v1.LocateRequest"]
LocateResponse = _CLASSES["bearings.v1.LocateResponse"]


def enum_name(message: Message, field: str, prefix: str) -> str:
    """STATE_LOCALIZED as "localized", and a value from a later release as "other"."""
    value = message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number.get(getattr(message, field))
    return str(value.name).removeprefix(prefix).lower() if value else "other"
