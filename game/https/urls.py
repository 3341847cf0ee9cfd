from django.urls import path

from game.https import connection, views

urlpatterns = [
    path("reached/", connection.reached, name="reached"),
    path("trust/", views.trust, name="trust"),
    path("trust/zonekeeper.crt", views.certificate_file, name="trust-file"),
]
