from cryptography.hazmat.primitives.serialization import Encoding
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from game.https import authority


@require_safe
@never_cache
def trust(request: HttpRequest) -> HttpResponse:
    issuer = _authority()
    context = {
        "name": issuer.name,
        "fingerprint": issuer.fingerprint,
        "pda_url": f"https://{request.get_host()}{reverse('pda')}",
    }
    return render(request, "pda/trust.html", context)


@require_safe
@never_cache
def certificate_file(request: HttpRequest) -> HttpResponse:
    return HttpResponse(
        _authority().root.public_bytes(Encoding.DER),
        content_type="application/x-x509-ca-cert",
        headers={"Content-Disposition": 'attachment; filename="zonekeeper.crt"'},
    )


def _authority() -> authority.Pair:
    if not settings.LOCAL_AUTHORITY:
        raise Http404
    return authority.load()
