"""Which hosts let an outsider receive data, and which never leave the machine."""

import re
from fnmatch import fnmatchcase
from functools import cache

from agentlint.knowledge import load

_THIS_MACHINE = r"(^|\.)(localhost|(host|gateway)\.(docker|containers)\.internal)$|^([a-z-]+\.)*127\.0\.0\.1\.nip\.io$"


def is_shared_host(pattern: str, *, subdomains: bool = False) -> bool:
    """Whether an allowlist entry admits a host where anyone can open an account and receive data.

    `pattern` is a host, `*.host` or `*`. Set `subdomains` for lists whose plain entries cover their subdomains too.
    """
    return shared_host_reason(pattern, subdomains=subdomains) is not None


@cache
def shared_host_reason(pattern: str, *, subdomains: bool = False) -> str | None:
    """Why the entry is shared, as a clause that can follow "because"; None when it is not."""
    host = host_of(pattern)
    globs = [f"*{host}"] if host.startswith(".") else [host, f"*.{host}"] if subdomains else [host]
    # An outsider can open an account whose name fits `acme-*`, so only the label's being open matters.
    globs = [".".join("*" if "*" in label else label for label in glob.split(".")) for glob in globs]
    for group in load("hosts"):
        # A name that nobody would list stands for the account that an outsider opens.
        shared = group.get("hosts", "").split() + [f"\0.{each}" for each in group.get("subdomains", "").split()]
        if any(fnmatchcase(each, glob) or _fits(glob, each) for each in shared for glob in globs):
            return str(group["why"])
    return None


def needs_upload(pattern: str) -> bool:
    """Whether it is a shared host to which a plain fetch delivers very little."""
    return any(host_of(pattern) in group["hosts"].split() for group in load("hosts") if group.get("by_upload"))


def is_loopback(host: str) -> bool:
    """Whether a host, with or without a port, is this machine."""
    from ipaddress import ip_address

    host = host_of(host)
    try:
        address = ip_address(host)
    except ValueError:
        return bool(re.search(_THIS_MACHINE, host))
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def _fits(glob: str, shared: str) -> bool:
    """Whether `glob` falls under a shared name in which `*` stands for one label, such as a region."""
    if "*" not in shared:
        return False
    ours, theirs = glob.split("."), shared.split(".")
    return len(ours) == len(theirs) and all(
        label == "*" or fnmatchcase(label, known) for label, known in zip(ours, theirs, strict=True)
    )


def host_of(entry: str) -> str:
    """The entry without scheme, user, port, path, brackets or final dot."""
    address = re.sub(r"^[^/?#]*://", "", entry.strip().lower())
    authority = re.split(r"[/?#\\]", address, maxsplit=1)[0].rpartition("@")[2]
    if authority.startswith("["):
        return authority[1:].partition("]")[0]
    return (authority.partition(":")[0] if authority.count(":") == 1 else authority).removesuffix(".")
