"""The pages on mail."""

from fastapi import APIRouter

router = APIRouter()
