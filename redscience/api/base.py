"""What the API's views share: roles, checked input, paging."""

from collections.abc import Callable
from itertools import islice
from typing import Any, TypeVar

from django.http import Http404
from rest_framework import exceptions, pagination, permissions, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from common.web import number_in
from players.accounts.access import account_of
from players.models import Account

PAGE_SIZE, MAX_PAGE_SIZE = 50, 200

Item = TypeVar("Item")


class Trainers(permissions.BasePermission):
    message = "That is for Trainers. An Admin can make you one."

    def has_permission(self, request: Request, view: Any) -> bool:
        account = account_of(request)
        return bool(account and account.is_trainer)


class TrainersWrite(Trainers):
    """Anyone may read."""

    def has_permission(self, request: Request, view: Any) -> bool:
        return request.method in permissions.SAFE_METHODS or super().has_permission(request, view)


def user(request: Request) -> Account:
    assert isinstance(request.user, Account), "the view's permission lets nobody else through"
    return request.user


def given(serializer: type[serializers.Serializer], data: Any, partial: bool = False) -> dict[str, Any]:
    """The checked input; if `partial`, with no defaults. An unknown key is an error, since it is most likely a slip."""
    checked = serializer(data=data, partial=partial)
    checked.is_valid(raise_exception=True)
    paging = ("page", "page_size", "cursor")
    if strays := _strays(checked, {key: data[key] for key in data if key not in paging}):
        raise exceptions.ValidationError(strays)
    return checked.validated_data


def _strays(field: Any, value: Any) -> dict[Any, Any]:
    """An error for each key that a valid value should not have, at any depth."""
    if isinstance(field, serializers.ListSerializer | serializers.ListField) and isinstance(value, list):
        errors: dict[Any, Any] = {place: _strays(field.child, item) for place, item in enumerate(value)}
    elif isinstance(field, serializers.Serializer) and isinstance(value, dict):
        not_ours = [f"Not one of {', '.join(field.fields)}."]
        errors = {key: _strays(field.fields[key], value[key]) if key in field.fields else not_ours for key in value}
    else:
        return {}
    return dict(islice(((key, error) for key, error in errors.items() if error), 10))


class Pages(pagination.PageNumberPagination):
    page_size = PAGE_SIZE
    max_page_size = MAX_PAGE_SIZE
    page_size_query_param = "page_size"


class Cursors(pagination.CursorPagination):
    """For lists so long that counting them, or skipping to a late page, would be slow."""

    page_size = PAGE_SIZE
    max_page_size = MAX_PAGE_SIZE
    page_size_query_param = "page_size"
    ordering = "-pk"

    def decode_cursor(self, request: Request) -> pagination.Cursor | None:
        cursor = super().decode_cursor(request)
        if cursor and cursor.position is not None and number_in(str(cursor.position)) is None:
            raise exceptions.NotFound(self.invalid_cursor_message)
        return cursor


class Paged(views.APIView):
    """A view of a list. The schema reads its paging from `pagination_class`."""

    pagination_class: type[pagination.BasePagination] = Pages

    def paged(self, rows: Any, describe: Callable[[Any], Any]) -> Response:
        paginator = self.pagination_class()
        return paginator.get_paginated_response([*map(describe, paginator.paginate_queryset(rows, self.request) or ())])


def found(item: Item | None, noun: str) -> Item:
    if item is None:
        raise Http404(f"There is no such {noun}.")
    return item
