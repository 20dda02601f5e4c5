"""A second set of applications, prepared as those of `stock` are and with the same notes."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.request import Request, urlopen

from benchmarks.applications.stock import TITLES, Served, body, cgi, php, python, run
from benchmarks.harness import running

# The smallest picture that there is, for an archive that must have one.
_PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b55"
    "0000000a49444154789c636000000002000148afa4710000000049454e44ae426082"
)


def _pages(folder: Path) -> Path:
    (pages := folder / "pages").mkdir()
    for number, title in enumerate(TITLES):
        page = f"<html><head><title>{title}</title></head><body><p>{body(title)}</p></body></html>"
        (pages / f"note{number}.html").write_text(page)
    return pages


def _database(folder: Path) -> Path:
    with closing(sqlite3.connect(file := folder / "notes.db")) as database, database:
        database.execute("create table note (id integer primary key, title text, text text)")
        rows = [(title, body(title)) for title in TITLES]
        database.executemany("insert into note (title, text) values (?, ?)", rows)
    return file


def hgweb(folder: Path, port: int) -> Served:
    run("hg", "init", repository := folder / "notes")
    load = f"""
from mercurial import hg, ui
settings = ui.ui.load()
settings.setconfig(b"ui", b"allowemptycommit", b"yes")
repository = hg.repository(settings, b".")
for title in {TITLES!r}:
    repository.commit(title.encode(), b"Keeper")"""
    run("/usr/bin/python3", "-c", load, cwd=repository)
    return [["hg", "serve", "-R", repository, "-a", "127.0.0.1", "-p", port]], "/"


def swish(folder: Path, port: int) -> Served:
    (folder / "index.conf").write_text(
        "IndexContents HTML* .html\nStoreDescription HTML* <body> 200\nMetaNames swishtitle\n"
        f"ReplaceRules remove {folder}\n"
    )
    run("swish-e", "-c", "index.conf", "-i", _pages(folder), cwd=folder)
    # With no file of settings, it reads the index that stands beside it.
    script = shutil.copy("/usr/lib/swish-e/swish.cgi", folder)
    return [cgi(folder, port, "/search", script)], "/search"


def kiwix(folder: Path, port: int) -> Served:
    pages = _pages(folder)
    (pages / "icon.png").write_bytes(_PIXEL)
    (pages / "index.html").write_text("<html><title>Notes</title><body>Welcome</body></html>")
    about = ("-l", "eng", "-t", "Notes", "-d", "Notes", "-c", "Keeper", "-p", "Keeper")
    run("zimwriterfs", "-w", "index.html", "-I", "icon.png", *about, pages, folder / "notes.zim")
    server = ["kiwix-serve", "-i", "127.0.0.1", "-p", port, folder / "notes.zim"]
    return [server], "/notes/A/index.html"


def public_inbox(folder: Path, port: int) -> Served:
    own = ["env", f"HOME={folder}", "ORIGINAL_RECIPIENT=notes@notes.example"]
    url, inbox = f"http://127.0.0.1:{port}/notes", folder / "inbox"
    run(*own, "public-inbox-init", "-V2", "notes", inbox, url, "notes@notes.example")
    load = """use PublicInbox::Config; use PublicInbox::Eml; use PublicInbox::InboxWritable;
        my $inbox = PublicInbox::Config->new->lookup_name('notes');
        my $writer = PublicInbox::InboxWritable->new($inbox)->importer(0);
        $writer->add(PublicInbox::Eml->new($_)) for split "\\0", join '', <STDIN>;
        $writer->done"""
    mails = (
        f"From: Keeper <keeper@notes.example>\nTo: notes@notes.example\nSubject: {title}\n"
        f"Message-ID: <{n}@notes.example>\nDate: {n % 28 + 1} Mar 2024 10:00:00 +0000\n\n"
        f"{body(title)}\n"
        for n, title in enumerate(TITLES)
    )
    run(*own, "perl", "-e", load, input="\0".join(mails).encode())
    return [[*own, "public-inbox-httpd", "-W0", "-l", f"127.0.0.1:{port}"]], "/notes/"


def shaarli(folder: Path, port: int) -> Served:
    root = shutil.copytree("/usr/share/shaarli", folder / "app", symlinks=True)
    for file in root.rglob("*.php"):
        text = file.read_text().replace("/usr/share/shaarli", str(root))
        file.write_text(re.sub("/var/cache/shaarli|/var/lib/shaarli/data", str(folder), text))
    for name in ("tmp", "cache", "pagecache"):
        (folder / name).mkdir()
    settings = {
        "credentials": {"login": "keeper", "salt": "none", "hash": "none"},
        "general": {"title": "Notes", "timezone": "UTC"},
        "updates": {"check_updates": False},
        "thumbnails": {"mode": "none"},
    }
    (folder / "config.json.php").write_text(f"<?php /*\n{json.dumps(settings)}\n*/ ?>")
    (folder / "notes.json").write_text(json.dumps([(title, body(title)) for title in TITLES]))
    load = """require 'autoload.php'; require 'application/Utils.php';
        require 'application/bookmark/LinkUtils.php'; require 'application/http/UrlUtils.php';
        $all = new Shaarli\\Bookmark\\BookmarkArray();
        foreach (json_decode(file_get_contents('../notes.json')) as $n => [$title, $text]) {
            $one = new Shaarli\\Bookmark\\Bookmark();
            $all[$n] = $one->setId($n)->setTitle($title)->setDescription($text)
                ->setUrl("https://notes.example/$n")->setTagsString('notes');
        }
        $stored = base64_encode(gzdeflate(serialize($all)));
        file_put_contents('../datastore.php', "<?php /* $stored */ ?>");"""
    run("php", "-r", load, cwd=root)
    return [php(root, port)], "/"


def adminer(folder: Path, port: int) -> Served:
    file = _database(folder)
    (folder / "index.php").write_text("""<?php
        function adminer_object() {
            class Open extends Adminer { function login($name, $password) { return true; } }
            return new Open;
        }
        session_name('adminer_sid'); session_start();
        $_SESSION['pwds']['sqlite'][''][''] = '';
        include '/usr/share/adminer/adminer.php';""")
    return [php(folder, port)], f"/?sqlite=&username=&db={file}&select=note"


def redmine(folder: Path, port: int) -> Served:
    file = folder / "redmine.db"
    shutil.copy("/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default", file)
    own = ["env", "-C", "/usr/share/redmine", "RAILS_ENV=production"]
    # Its list of gems has no web server, so one is put on the path.
    webrick = next(Path("/usr/share/rubygems-integration/all/gems").glob("webrick-*/lib"))
    own += [f"DATABASE_URL=sqlite3:{file}", f"RUBYLIB={webrick}"]
    (folder / "notes.json").write_text(json.dumps([(title, body(title)) for title in TITLES]))
    load = f"""Setting.notified_events = []
        notes = Project.create!(name: 'Notes', identifier: 'notes', trackers: Tracker.all)
        JSON.load(File.read('{folder}/notes.json')).each {{ |title, text|
            Issue.create!(project: notes, tracker: Tracker.first, author: User.find(1),
                          subject: title, description: text) }}"""
    run(*own, "bin/rails", "runner", load)
    server = [*own, "bin/rails", "server", "-u", "webrick", "-b", "127.0.0.1", "-p", port]
    return [[*server, "-P", folder / "pid"]], "/"


def gitea(folder: Path, port: int) -> Served:
    (folder / "app.ini").write_text(f"""WORK_PATH = {folder}
        I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
        [server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\nDISABLE_SSH = true\nOFFLINE_MODE = true
        ROOT_URL = http://127.0.0.1:{port}/
        [database]\nDB_TYPE = sqlite3\n[security]\nINSTALL_LOCK = true\nPASSWORD_HASH_ALGO = pbkdf2
        [indexer]\nISSUE_INDEXER_TYPE = db\n[cron.update_checker]\nENABLED = false""")
    program = [os.environ.get("GITEA", "gitea"), "-c", folder / "app.ini"]
    run(*program, "migrate")
    who = ("--username=keeper", "--email=keeper@notes.example", "--password=a-long-passphrase")
    run(*program, "admin", "user", "create", *who, "--must-change-password=false")
    asked = ("generate-access-token", "--username=keeper", "--scopes=all", "--raw")
    token = run(*program, "admin", "user", *asked).split()[-1].decode()

    def post(path: str, **data: str) -> None:
        headers = {"Authorization": f"token {token}", "Content-Type": "application/json"}
        url = f"http://127.0.0.1:{port}/api/v1/{path}"
        urlopen(Request(url, json.dumps(data).encode(), headers)).close()

    with running([*program, "web"], port):
        post("user/repos", name="notes")
        for title in TITLES:
            post("repos/keeper/notes/issues", title=title, body=body(title))
    return [[*program, "web"]], "/keeper/notes/issues"


APPLICATIONS = {
    "Mercurial": hgweb,
    "Swish-e": swish,
    "Kiwix": kiwix,
    "public-inbox": public_inbox,
    "Shaarli": shaarli,
    "Adminer": adminer,
    "Redmine": redmine,
    "Gitea": gitea,
    "SQLAdmin": python("sqladmin", "/admin/note/list"),
    "Django REST framework": python("rest", "/notes/"),
}
