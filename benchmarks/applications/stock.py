"""Well-known applications with their stock templates, each loaded with the same invented notes.

Each function prepares one in an empty folder, and gives the commands that serve it on a port and
the path of the page to start from. None may reach beyond loopback.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from itertools import product
from pathlib import Path

ADJECTIVES = ("Amber", "Quiet", "Narrow", "Hollow", "Frozen", "Gilded", "Mossy", "Rustic")
NOUNS = ("Lantern", "Harbour", "Orchard", "Meadow", "Bridge", "Kettle")
PLACES = ("Avon", "Kyoto", "Tromso")
TITLES = [f"{a} {n} of {p}" for a, n, p in product(ADJECTIVES, NOUNS, PLACES)]
TITLES += ["Lone Zeppelin of Avon", "Twin Quokka of Avon", "Twin Quokka of Kyoto"]

Command = list[object]
Served = tuple[list[Command], str]
BIN = Path(sys.executable).parent


def body(title: str) -> str:
    return f"A short note about the {title.lower()}, kept for whoever passes by next."


def run(*command: object, **options) -> bytes:
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, **options
    ).stdout


def php(root: object, port: int) -> Command:
    return ["php", "-d", "display_errors=0", "-S", f"127.0.0.1:{port}", "-t", root]


def mediawiki(folder: Path, port: int) -> Served:
    root = shutil.copytree("/usr/share/mediawiki", folder / "wiki", symlinks=True)
    for name in ("LocalSettings.php", "cache", "images"):
        (root / name).unlink(missing_ok=True)
    run("php", root / "maintenance/install.php", "--dbtype=sqlite", f"--dbpath={folder}",
         f"--server=http://127.0.0.1:{port}", "--scriptpath=", f"--confpath={root}",
         "--skins=Vector", "--pass=a-long-passphrase", "Notes", "Keeper")  # fmt: skip
    files = [folder / f"{title}.txt" for title in TITLES]
    for file in files:
        file.write_text(body(file.stem))
    run("php", root / "maintenance/importTextFiles.php", *files)
    run("php", root / "maintenance/rebuildtextindex.php")
    return [php(root, port)], "/index.php?title=Main_Page"


def dokuwiki(folder: Path, port: int) -> Served:
    root = shutil.copytree("/usr/share/dokuwiki", folder / "wiki", ignore_dangling_symlinks=True)
    (root / "inc/preload.php").unlink()
    shutil.copytree("/etc/dokuwiki", root / "conf", ignore_dangling_symlinks=True)
    data = shutil.copytree("/var/lib/dokuwiki/data", root / "data")
    settings = f"$conf['savedir']='{data}'; $conf['useheading']=1; $conf['updatecheck']=0;"
    (root / "conf/local.php").write_text(f"<?php {settings}")
    for number, title in enumerate(TITLES):
        (data / f"pages/note{number}.txt").write_text(f"====== {title} ======\n\n{body(title)}")
    run("php", root / "bin/indexer.php")
    return [php(root, port)], "/doku.php?id=note0"


def _wordpress(theme: str) -> Callable[[Path, int], Served]:
    def prepare(folder: Path, port: int) -> Served:
        root = shutil.copytree("/usr/share/wordpress", folder / "wp", ignore_dangling_symlinks=True)
        own = ["--no-defaults", f"--datadir={folder / 'db'}", "--user=root"]
        run("mariadb-install-db", *own)
        database = ["mariadbd", *own, "--skip-networking", f"--socket={folder}/socket"]
        settings = {
            "DB_NAME": "test", "DB_USER": "root", "DB_PASSWORD": "", "DB_CHARSET": "utf8mb4",
            "DB_HOST": f"localhost:{folder}/socket", "WP_DEFAULT_THEME": theme,
            "WP_HOME": f"http://127.0.0.1:{port}", "WP_SITEURL": f"http://127.0.0.1:{port}",
            "WP_HTTP_BLOCK_EXTERNAL": True, "DISABLE_WP_CRON": True,
        }  # fmt: skip
        defined = "".join(f"define('{k}', {json.dumps(v)});" for k, v in settings.items())
        (root / "wp-config.php").write_text(
            f"<?php {defined} $table_prefix='wp_'; require __DIR__.'/wp-settings.php';"
        )
        posts = [
            {"post_title": t, "post_content": body(t), "post_status": "publish"} for t in TITLES
        ]
        (root / "posts.json").write_text(json.dumps(posts))
        load = """define('WP_INSTALLING', true); function wp_new_blog_notification() {}
            require 'wp-load.php'; require 'wp-admin/includes/upgrade.php';
            wp_install('Notes', 'keeper', 'keeper@notes.example', true);
            foreach (json_decode(file_get_contents('posts.json'), true) as $post)
                wp_insert_post($post);"""
        with subprocess.Popen(database, stderr=subprocess.DEVNULL) as server:
            try:
                run("mariadb-admin", f"--socket={folder}/socket", "--wait=30", "ping")
                run("php", "-r", load, cwd=root)
            finally:
                server.terminate()
        # Both themes have their search box only on a page of results.
        return [database, php(root, port)], "/?s=nothing"

    return prepare


def _repository(folder: Path) -> Path:
    repository = folder / "notes"
    run("git", "init", "-b", "main", repository)
    who = ["-c", "user.name=Keeper", "-c", "user.email=keeper@notes.example"]
    for title in TITLES:
        run("git", *who, "commit", "--allow-empty", "-m", title, cwd=repository)
    return repository


def cgi(
    folder: Path, port: int, path: str, script: str, variable="SETTINGS", settings=""
) -> Command:
    (folder / "settings").write_text(settings)
    (folder / "server.conf").write_text(f"""
        server.modules = ("mod_alias", "mod_setenv", "mod_cgi")
        server.document-root = "{folder}"
        server.bind = "127.0.0.1"
        server.port = {port}
        alias.url = ("{path}" => "{script}")
        cgi.assign = (".cgi" => "")
        setenv.add-environment = ("{variable}" => "{folder}/settings")""")
    return ["lighttpd", "-D", "-f", folder / "server.conf"]


def cgit(folder: Path, port: int) -> Served:
    settings = f"max-commit-count=20\nrepo.url=notes\nrepo.path={_repository(folder)}/.git\n"
    return [
        cgi(folder, port, "/git", "/usr/lib/cgit/cgit.cgi", "CGIT_CONFIG", settings)
    ], "/git/notes/"


def gitweb(folder: Path, port: int) -> Served:
    settings = f"$projectroot = '{_repository(folder)}';"
    server = cgi(folder, port, "/git", "/usr/share/gitweb/gitweb.cgi", "GITWEB_CONFIG", settings)
    return [server], "/git?p=.git;a=summary"


def fossil(folder: Path, port: int) -> Served:
    file, env = folder / "notes.fossil", {"USER": "keeper", "HOME": str(folder), "PATH": "/usr/bin"}
    run("fossil", "init", file, env=env)
    for title in TITLES:
        run("fossil", "wiki", "create", title, "-R", file, input=body(title).encode(), env=env)
    run("fossil", "fts-config", "enable", "w", "-R", file, env=env)
    return [["fossil", "server", file, "--localhost", "--nojail", "-P", port]], "/wikisrch"


def trac(folder: Path, port: int) -> Served:
    place = folder / "notes"
    run(BIN / "trac-admin", place, "initenv", "Notes", "sqlite:db/trac.db")
    load = f"""
from trac.env import Environment
from trac.ticket import Ticket
env = Environment({str(place)!r})
for title, text in {[(title, body(title)) for title in TITLES]!r}:
    ticket = Ticket(env)
    ticket.populate(dict(summary=title, description=text, reporter="keeper", status="new"))
    ticket.insert()"""
    run(sys.executable, "-c", load)
    run(BIN / "trac-admin", place, "wiki", "remove", "*")
    # Trac 1.6 fails with today's Babel, and does without if there is none.
    serve = "import sys; sys.modules['babel'] = None; from trac.web.standalone import main; main()"
    return [[sys.executable, "-c", serve, "-s", "-b", "127.0.0.1", "-p", port, place]], "/search"


def python(name: str, path: str) -> Callable[[Path, int], Served]:
    def prepare(folder: Path, port: int) -> Served:
        module = "benchmarks.applications.admin_pages"
        return [[sys.executable, "-m", module, name, folder, port]], path

    return prepare


APPLICATIONS = {
    "MediaWiki": mediawiki,
    "DokuWiki": dokuwiki,
    "WordPress, classic theme": _wordpress("twentytwentyone"),
    "WordPress, block theme": _wordpress("twentytwentythree"),
    "cgit": cgit,
    "gitweb": gitweb,
    "Fossil": fossil,
    "Trac": trac,
    "Django admin": python("django", "/admin/auth/user/"),
    "Flask-Admin": python("flask", "/admin/note/"),
}
