use fgd_fixture::check_calls;

use super::PYTHON;

#[test]
fn django_managers_give_their_models() {
    check_calls(
        PYTHON,
        r#"
//- blog.py
from django.db import models
from django.shortcuts import get_object_or_404

class Posts(models.QuerySet):
    def live(self):
        return self.filter()   # -> external
class Post(models.Model):
    objects = Posts.as_manager()   # -> external
    def publish(self): ...
class Show(models.Model):
    def publish(self): ...

def release():
    posts = Post.objects.live()    # -> blog.py Posts.live
    for post in posts:
        post.publish()             # -> blog.py Post.publish
    show, _ = Show.objects.get_or_create()   # -> external
    show.publish()                 # -> blog.py Show.publish
    found = get_object_or_404(posts)   # -> external
    found.publish()                # -> blog.py Post.publish
"#,
    );
}

#[test]
fn django_relations_lead_both_ways() {
    check_calls(
        PYTHON,
        r#"
//- people/models.py
from django.db.models import Model
class Author(Model):
    def label(self): ...
//- archive/models.py
from django.db.models import Model
class Author(Model):
    def label(self): ...
//- blog/models.py
from django.conf import settings
from django.db import models
class Post(models.Model):
    author = models.ForeignKey("people.Author", related_name="posts")   # -> likely external
    parent = models.ForeignKey("self")                    # -> likely external
    editor = models.ForeignKey(settings.AUTH_USER_MODEL)  # -> likely external
    def label(self):
        self.author.label()            # -> people/models.py Author.label
        self.parent.label()            # -> blog/models.py Post.label
        self.author.posts[0].label()   # -> blog/models.py Post.label
        self.post_set[0].label()       # -> blog/models.py Post.label
//- report.py
from archive.models import Author
def report(author: Author):
    author.posts[0].label()            # -> ?
"#,
    );
}

#[test]
fn a_receiver_gets_an_instance_of_its_sender() {
    check_calls(
        PYTHON,
        r#"
//- signals.py
from django.db.models.signals import post_save
from django.dispatch import receiver
class Post:
    def index(self): ...
class Show:
    def index(self): ...

@receiver(post_save, sender=Post)   # -> external
def on_post(sender, instance, **kwargs):
    instance.index()                # -> signals.py Post.index

@receiver(post_save, sender=Show)   # -> external
def on_show(sender, **kwargs):
    kwargs["instance"].index()      # -> signals.py Show.index
    kwargs["using"].index()         # -> ?
"#,
    );
}

#[test]
fn sqlalchemy_and_pydantic_give_their_models() {
    check_calls(
        PYTHON,
        r#"
//- db.py
from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.orm import Mapped, Session, relationship

class Form(BaseModel):
    def label(self): ...
class User:
    orders = relationship("Order")   # -> external
    def label(self): ...
class Order:
    user: Mapped["User"]
    def label(self): ...

def report(session: Session):
    user = session.get(User, 1)      # -> external
    for order in user.orders:
        order.label()                # -> db.py Order.label
        order.user.label()           # -> db.py User.label
    for found in session.query(Order):   # -> external
        found.label()                # -> db.py Order.label
    statement = select(User)         # -> external
    first = session.scalar(statement)   # -> external
    first.label()                    # -> db.py User.label
    form = Form.model_validate({})   # -> external
    form.label()                     # -> db.py Form.label
"#,
    );
}

#[test]
fn a_package_of_the_project_has_no_stubs() {
    check_calls(
        PYTHON,
        r#"
//- pydantic/__init__.py
class BaseModel:
    def copy(self): ...
//- app.py
from pydantic import BaseModel
class Form(BaseModel):
    def clone(self):
        self.copy()   # -> pydantic/__init__.py BaseModel.copy
"#,
    );
}
