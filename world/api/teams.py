from ninja import Router

gm_router = Router(tags=["Teams"])
player_router = Router(tags=["Playing"])
