"""Mail and webhooks."""

from fastapi import APIRouter

router = APIRouter(prefix="/v1", tags=["mail"])
