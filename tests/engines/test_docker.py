"""The compose file, as Compose itself reads it. No container is started."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

FILE = Path(__file__).parents[2] / "docker" / "compose.yaml"


@pytest.fixture(scope="module")
def config():
    for command in (["docker", "compose"], ["docker-compose"]):
        if (
            shutil.which(command[0])
            and not subprocess.run([*command, "version"], capture_output=True).returncode
        ):
            return lambda password: subprocess.run(
                [*command, "--file", FILE, "--profile", "command", "config", "--format", "json"],
                env=os.environ | {"WORDPRINT_ENGINE_PASSWORD": password},
                capture_output=True,
                text=True,
            )
    pytest.skip("needs Docker Compose")


def test_there_is_no_default_password(config):
    refused = config("")
    assert refused.returncode
    assert "WORDPRINT_ENGINE_PASSWORD" in refused.stderr


def test_the_server_is_locked_and_on_loopback_and_the_command_has_its_password(config):
    services = json.loads(config("open sesame").stdout)["services"]
    server, command = services["elasticsearch"], services["wordprint"]
    assert [port["host_ip"] for port in server["ports"]] == ["127.0.0.1"]
    assert server["environment"]["xpack.security.enabled"] == "true"
    assert server["environment"]["ELASTIC_PASSWORD"] == command["environment"]["WORDPRINT_ENGINE_PASSWORD"]
    assert Path(command["build"]["context"], command["build"]["dockerfile"]).is_file()
