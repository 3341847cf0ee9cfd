from ninja import Router

gm_router = Router(tags=["Phases"])
