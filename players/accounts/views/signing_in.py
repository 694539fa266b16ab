"""Signing in and out."""

from django import forms
from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from common.web import Form, telling
from players import accounts
from players.accounts import codes


class EmailForm(Form):
    email = forms.CharField(
        label="Email address", widget=forms.EmailInput({"autocomplete": "email", "autofocus": True})
    )


class CodeForm(Form):
    code = forms.CharField(
        widget=forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric", "autofocus": True})
    )


def ask_for_code(request: HttpRequest) -> HttpResponse:
    form = EmailForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with form.blaming("email"):
            email = codes.send_code(form.cleaned_data["email"], request.META.get("REMOTE_ADDR", ""))
            request.session[accounts.SIGNING_IN] = email, request.GET.get("next", "")
            return redirect("sign-in-code")
    return render(request, "players/sign_in.html", {"form": form, "open": accounts.sign_up_is_open()})


def enter_code(request: HttpRequest) -> HttpResponse:
    if accounts.SIGNING_IN not in request.session:
        return redirect("sign-in")
    email, then = request.session[accounts.SIGNING_IN]
    form = CodeForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with form.blaming("code"):
            account = codes.redeem_code(email, form.cleaned_data["code"])
            del request.session[accounts.SIGNING_IN]
            auth.login(request, account)
            return redirect(then if then.startswith("/") and url_has_allowed_host_and_scheme(then, None) else "home")
    on_console = settings.EMAIL_BACKEND == "players.accounts.mail.ConsoleBackend"
    return render(request, "players/sign_in_code.html", {"form": form, "email": email, "on_console": on_console})


def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Only the page's button uses the link up, since mail scanners and chat previews open every link that they see."""
    if request.method != "POST":
        return render(request, "players/sign_in_link.html")
    with telling(request):
        auth.login(request, accounts.redeem_link(secret))
    return redirect("home" if request.user.is_authenticated else "sign-in")


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("home")
