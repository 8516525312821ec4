"""A stand-in for an application server clone: a WebSphere-style session cookie, a page that waits, a static file."""

import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ROUTE, PORT = sys.argv[1], int(sys.argv[2])
RELEASED = threading.Event()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.endswith("/release"):
            RELEASED.set()
        elif self.path.endswith("/slow"):
            RELEASED.clear()
            RELEASED.wait(50)
        body = f"{ROUTE} {uuid.uuid4()} {self.headers.get('$WSRA')}\n{'padding ' * 200}".encode()
        self.send_response(302 if self.path.endswith("/away") else 200)
        self.send_header("Location", f"http://{self.headers['Host']}/here")
        self.send_header("Content-Type", "text/css" if self.path.endswith(".css") else "text/html")
        self.send_header("Content-Length", str(len(body)))
        if f":{ROUTE}" not in self.headers.get("Cookie", ""):
            self.send_header("Set-Cookie", f"JSESSIONID=0000{uuid.uuid4().hex}:{ROUTE}; Path=/")
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_OPTIONS = answer

    def log_message(self, *_):
        pass


ThreadingHTTPServer.request_queue_size = 128
ThreadingHTTPServer(("", PORT), Handler).serve_forever()
