"""The list pages of Python frameworks: python -m ….admin_pages NAME FOLDER PORT"""

import sys
from wsgiref.simple_server import make_server

import uvicorn

from benchmarks.applications.stock import TITLES, body

urlpatterns = []


def as_keeper(respond):
    """Django middleware that logs every visitor in."""
    from django.contrib.auth.models import User

    def handle(request):
        request.user = User.objects.get(username="keeper")
        return respond(request)

    return handle


def django_admin(folder: str, *apps: str):
    import django
    from django.conf import settings

    parts = ("admin", "auth", "contenttypes", "sessions", "messages")
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    settings.configure(
        SECRET_KEY="for a benchmark",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        INSTALLED_APPS=[*(f"django.contrib.{part}" for part in parts), *apps],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/db"}},
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            f"{__name__}.as_keeper",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
    )
    django.setup()
    from django.contrib import admin
    from django.contrib.auth.admin import UserAdmin
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.core.wsgi import get_wsgi_application
    from django.urls import path

    call_command("migrate", skip_checks=True)
    User.objects.create_superuser("keeper")
    for number, title in enumerate(TITLES):
        User.objects.create(username=title, email=f"note{number}@notes.example")
    UserAdmin.list_per_page = 20
    urlpatterns.append(path("admin/", admin.site.urls))
    return get_wsgi_application()


def flask_admin(folder: str):
    from flask import Flask
    from flask_admin import Admin
    from flask_admin.contrib.sqla import ModelView
    from flask_sqlalchemy import SQLAlchemy

    app = Flask(__name__)
    app.config.update(
        SECRET_KEY="for a benchmark", SQLALCHEMY_DATABASE_URI=f"sqlite:///{folder}/db"
    )
    db = SQLAlchemy(app)

    class Note(db.Model):
        id = db.Column(db.Integer, primary_key=True)
        title = db.Column(db.String)
        text = db.Column(db.String)

    class Notes(ModelView):
        column_searchable_list = ("title",)
        can_view_details = can_set_page_size = True

    with app.app_context():
        db.create_all()
        db.session.add_all(Note(title=title, text=body(title)) for title in TITLES)
        db.session.commit()
    Admin(app).add_view(Notes(Note, db.session))
    return app


def rest_framework(folder: str):
    """The browsable API, over the users of the admin's site."""
    application = django_admin(folder, "rest_framework")
    from django.contrib.auth.models import User
    from django.urls import path
    from rest_framework import filters, generics, pagination, serializers

    class Note(serializers.ModelSerializer):
        class Meta:
            model, fields = User, ("id", "username", "email")

    class Pages(pagination.PageNumberPagination):
        page_size = 20

    notes = generics.ListAPIView.as_view(
        queryset=User.objects.order_by("id"), serializer_class=Note, pagination_class=Pages
    )
    notes.view_class.filter_backends = [filters.SearchFilter]
    notes.view_class.search_fields = ["username"]
    urlpatterns.append(path("notes/", notes))
    return application


def sqladmin(folder: str):
    from sqladmin import Admin, ModelView
    from sqlalchemy import Column, Integer, String, create_engine, orm
    from starlette.applications import Starlette

    class Note(orm.declarative_base()):
        __tablename__ = "note"
        id = Column(Integer, primary_key=True)
        title = Column(String)
        text = Column(String)

    class Notes(ModelView, model=Note):
        column_list = "__all__"
        column_searchable_list = ("title",)

    Note.metadata.create_all(engine := create_engine(f"sqlite:///{folder}/db"))
    with orm.Session(engine) as session, session.begin():
        session.add_all(Note(title=title, text=body(title)) for title in TITLES)
    Admin(app := Starlette(), engine).add_view(Notes)
    return app


if __name__ == "__main__":
    name, folder, port = sys.argv[1:]
    if name == "sqladmin":
        uvicorn.run(sqladmin(folder), port=int(port))
    else:
        make = {"django": django_admin, "flask": flask_admin, "rest": rest_framework}[name]
        make_server("127.0.0.1", int(port), make(folder)).serve_forever()
