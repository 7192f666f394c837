"""Errors for requests that are well formed but cannot be fulfilled."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException


class RequestFailedError(JsonRpcException):
    """The request cannot be fulfilled. The client shows the message to the user."""

    CODE = types.LSPErrorCodes.RequestFailed


class NoProjectError(RequestFailedError):
    """The request needs a project, but there is neither a workspace folder nor an active file."""

    MESSAGE = (
        "atpath cannot determine the project. Open a folder, or save the document in a project."
    )
