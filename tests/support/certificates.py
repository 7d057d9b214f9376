"""A certificate for a server of the tests' own."""

import subprocess

from tests.support.sandbox import program


def self_signed(file, host):
    """Write a certificate and its key into one file, which also serves as the authority to trust."""
    request = [program("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    names = ["-subj", f"/CN={host}", "-addext", f"subjectAltName=DNS:{host},IP:127.0.0.1"]
    files = ["-nodes", "-days", "2", "-keyout", "-", "-out", "-"]
    file.write_bytes(subprocess.run([*request, *names, *files], check=True, capture_output=True).stdout)
    return file
