"""What the OpenAPI schema says of tokens and of errors."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers


class BearerTokenScheme(OpenApiAuthenticationExtension):
    target_class = "redscience.api.policies.BearerToken"
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Problem(serializers.Serializer):
    detail = serializers.CharField()

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {"fields": serializers.JSONField(required=False)}


class Schema(AutoSchema):
    """Add an error response to every operation, and list it under the name of its module."""

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        problem = self._get_response_for_code(Problem, "4XX", direction=direction)
        return super()._get_response_bodies(direction) | {"4XX": problem | {"description": "Refused, with the cause"}}
