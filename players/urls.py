from django.urls import path

from players.views import roster, signing_in

urlpatterns = [
    path("sign-in/", signing_in.ask_for_code, name="sign-in"),
    path("sign-in/code/", signing_in.enter_code, name="sign-in-code"),
    path("sign-in/link/<str:secret>/", signing_in.follow_link, name="sign-in-link"),
    path("sign-out/", signing_in.sign_out, name="sign-out"),
    path("players/", roster.players, name="players"),
    path("players/<name:name>/", roster.player, name="player"),
    path("new-ai/", roster.new_ai, name="new-ai"),
    path("avatars/<str:kind>/<int:number>.svg", roster.avatar, name="avatar"),
]
