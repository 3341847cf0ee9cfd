from django.urls import path

from game.https import views

urlpatterns = [
    path("trust/", views.trust, name="trust"),
    path("trust/zonekeeper.crt", views.certificate_file, name="trust-file"),
]
