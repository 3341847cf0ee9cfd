from datetime import datetime, timedelta


def landing_time(dropped_at: datetime, delay_minutes: int) -> datetime:
    return dropped_at + timedelta(minutes=delay_minutes)
