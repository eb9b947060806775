"""Real nginx, running the site that deploy/ ships."""

import shutil
import socket
import ssl
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.host import PATIENCE, free_port, wait_until

SITE = Path(__file__).parents[2] / "deploy/nginx.conf"
MAIN = """
daemon off; master_process off; pid nginx.pid; error_log error.log; events {}
http {
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    include site.conf;
}
"""
CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
    "-subj /CN=localhost -addext subjectAltName=DNS:localhost "
    "-keyout privkey.pem -out fullchain.pem"
)


class Nginx:
    def __init__(self, folder):
        self.folder, self.port, self.plain_port = folder, free_port(), free_port()
        self.url = f"https://localhost:{self.port}"
        self.process = None
        subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
        self.certificate = folder / "fullchain.pem"
        self.trust = ssl.create_default_context(cafile=self.certificate)

    def serve(self, host):
        """Only the name, the ports and the certificate's folder differ from the shipped file."""
        site = SITE.read_text()
        for shipped, ours in {
            "/etc/letsencrypt/live/browser.example.com": str(self.folder),
            "https://browser.example.com": self.url,
            "browser.example.com": "localhost",
            "listen 80;": f"listen 127.0.0.1:{self.plain_port};",
            "listen 443 ": f"listen 127.0.0.1:{self.port} ",
            "http://127.0.0.1:8000": host.url,
        }.items():
            assert shipped in site
            site = site.replace(shipped, ours)
        (self.folder / "site.conf").write_text(site)
        (self.folder / "nginx.conf").write_text(MAIN)
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        options = ["-p", self.folder, "-c", "nginx.conf", "-e", "error.log"]
        self.process = subprocess.Popen([program, *options])
        wait_until(self._listens, "nginx")

    def _listens(self):
        assert self.process.poll() is None, self.logs
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    @property
    def logs(self):
        return "".join(log.read_text() for log in self.folder.glob("*.log"))


@pytest.fixture
def nginx(tmp_path, monkeypatch):
    proxy = Nginx(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(proxy.certificate))
    yield proxy
    if proxy.process:
        proxy.process.terminate()
        proxy.process.wait(PATIENCE)
