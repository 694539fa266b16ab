from django.urls import path

from players.accounts.views import account, people, signing_in
from players.remote import views as remote
from players.views import agents, bot_options, gallery, listing, profile

urlpatterns = [
    path("sign-in/", signing_in.ask_for_code, name="sign-in"),
    path("sign-in/code/", signing_in.enter_code, name="sign-in-code"),
    path("sign-in/link/<str:secret>/", signing_in.follow_link, name="sign-in-link"),
    path("sign-out/", signing_in.sign_out, name="sign-out"),
    path("players/", listing.players, name="players"),
    path("players/<name:name>/", listing.player, name="player"),
    path("players/<name:name>/avatar/", gallery.gallery, name="avatars"),
    path("players/<name:name>/options/", bot_options.options, name="bot-options"),
    path("players/<name:name>/options/shelve/", bot_options.shelve, name="bot-shelve"),
    path("profile/", profile.page, name="profile"),
    path("profile.csv", profile.csv, name="profile-csv"),
    path("account/", account.page, name="account"),
    path("people/", people.page, name="people"),
    path("people/<int:pk>/", people.person, name="person"),
    path("people/links.csv", people.links, name="people-links"),
    path("new-agent/", agents.new_agent, name="new-agent"),
    path("players/<name:name>/versions/", agents.tab, name="agent"),
    path("players/<name:name>/versions/<int:number>.zip", agents.code, name="agent-code"),
    path("connect/", remote.how_to_connect, name="connect"),
    path("players/<name:name>/connection/", remote.tab, name="connection"),
    path("new-ai/", listing.new_ai, name="new-ai"),
    path("avatars/<str:kind>/<int:number>.svg", gallery.avatar, name="avatar"),
]
