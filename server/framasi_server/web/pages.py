"""The HTTP routes: pages, their files, the list of studies and the health check."""

import hashlib
from pathlib import Path
from urllib.parse import quote

from aiohttp import web

import framasi_gui
from framasi_server.web.host import Host

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
# Not from the system, since Windows may call a script `text/plain`.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class Pages:
    def __init__(self, host: Host, demo: bool) -> None:
        self._host = host
        self._demo = demo
        root = Path(framasi_gui.__file__).parent
        self._files = {
            file.relative_to(root).as_posix(): file.read_bytes()
            for file in root.rglob("*")
            if file.suffix in _TYPES
        }

    def add_to(self, app: web.Application) -> None:
        app.router.add_get("/", self._index)
        app.router.add_get("/join/{study}", self._join)
        app.router.add_get("/join/{study}/", self._without_slash)
        app.router.add_get("/static/{path:.+}", self._static)
        app.router.add_get("/api/studies", self._studies)
        app.router.add_get("/health", self._health)
        app.on_response_prepare.append(_add_headers)

    async def _index(self, request: web.Request) -> web.Response:
        return self._file(request, "index.html")

    async def _join(self, request: web.Request) -> web.Response:
        known = any(study.name == request.match_info["study"] for study in self._host.studies)
        return self._file(request, "join.html", 200 if known else 404)

    async def _without_slash(self, request: web.Request) -> web.Response:
        query = request.rel_url.raw_query_string
        location = f"../{quote(request.match_info['study'], safe='')}{'?' if query else ''}{query}"
        return web.Response(status=302, headers={"Location": location})

    async def _static(self, request: web.Request) -> web.Response:
        return self._file(request, f"static/{request.match_info['path']}")

    async def _studies(self, _: web.Request) -> web.Response:
        studies = [{"study": s.name, "terms": s.terms} for s in self._host.studies if "human" in s.admit]
        return web.json_response({"studies": studies, "demo": self._demo})

    async def _health(self, _: web.Request) -> web.Response:
        return (
            web.Response(text="ok\n")
            if self._host.directory
            else web.Response(status=503, text="unavailable\n")
        )

    def _file(self, request: web.Request, path: str, status: int = 200) -> web.Response:
        if path not in self._files:
            raise web.HTTPNotFound
        body = self._files[path]
        headers = {"ETag": f'"{hashlib.sha256(body).hexdigest()[:16]}"'}
        if status == 200 and request.headers.get("If-None-Match") == headers["ETag"]:
            return web.Response(status=304, headers=headers)
        content_type = _TYPES[Path(path).suffix]
        return web.Response(
            status=status, body=body, content_type=content_type, charset="utf-8", headers=headers
        )


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
