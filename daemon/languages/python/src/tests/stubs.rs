//! Each declaration of the stubs, by an expression in which it gives a `Post`.

use fgd_fixture::check_calls;

use super::PYTHON;

/// Checks that `publish` has the mark `target` on each of `values`, in a file that starts with
/// `header`. A value is a pattern, and the names to put in place of its `$`.
#[track_caller]
fn check_values(header: &str, target: &str, values: &[(&str, &str)]) {
    let mut fixture = format!("//- blog.py{header}");
    for (pattern, names) in values {
        let externals = "external; ".repeat(pattern.matches('(').count());
        for name in names.split(' ') {
            let value = pattern.replace('$', name);
            fixture += &format!("{value}.publish()  # -> {externals}{target}\n");
        }
    }
    check_calls(PYTHON, &fixture);
}

const DJANGO: &str = "
from django.contrib.auth import models as auth
from django.db.models import ForeignKey, ManyToManyField, Model, OneToOneField
from django.shortcuts import aget_object_or_404, get_list_or_404, get_object_or_404
from rest_framework.generics import get_object_or_404 as rest_object_or_404
";

#[test]
fn django_querysets() {
    let header = format!("{DJANGO}class Post(Model):\n    def publish(self): ...\n");
    check_values(
        &header,
        "Post.publish",
        &[
            (
                "Post.objects.$()",
                "get aget create acreate first afirst last alast latest alatest earliest aearliest",
            ),
            (
                "Post.objects.$()[0]",
                "get_or_create aget_or_create update_or_create aupdate_or_create",
            ),
            (
                "Post.objects.$()[0]",
                "bulk_create abulk_create in_bulk ain_bulk",
            ),
            (
                "Post.objects.$().get()",
                "all filter exclude none order_by reverse distinct annotate alias extra only",
            ),
            (
                "Post.objects.$().get()",
                "defer using select_related prefetch_related select_for_update union",
            ),
            (
                "Post.objects.$().get()",
                "intersection difference get_queryset db_manager",
            ),
            ("next(Post.objects.$())", "iterator aiterator raw"),
            ("Post.$.get()", "_default_manager _base_manager"),
            ("$(Post)", "get_object_or_404 aget_object_or_404"),
            ("$(Post)[0]", "get_list_or_404"),
            ("$(Post.objects.all())", "rest_object_or_404"),
            ("$(Post)", "ForeignKey OneToOneField"),
            ("$(Post).get()", "ManyToManyField"),
        ],
    );
    check_values(
        &header,
        "?",
        &[(
            "Post.objects.$()[0]",
            "values values_list aggregate dates datetimes",
        )],
    );
}

#[test]
fn django_users() {
    let header = format!("{DJANGO}class Post(auth.AbstractUser):\n    def publish(self): ...\n");
    check_values(
        &header,
        "Post.publish",
        &[("Post.objects.$()", "get create_user create_superuser")],
    );
}

#[test]
fn pydantic_models() {
    for base in [
        "pydantic.BaseModel",
        "pydantic_settings.BaseSettings",
        "sqlmodel.SQLModel",
    ] {
        let header = format!(
            "\nimport pydantic, pydantic_settings, sqlmodel\nclass Post({base}):\n    def publish(self): ...\n"
        );
        check_values(
            &header,
            "Post.publish",
            &[
                (
                    "Post.$()",
                    "model_validate model_validate_json model_validate_strings model_construct",
                ),
                (
                    "Post.$()",
                    "parse_obj parse_raw parse_file from_orm construct",
                ),
                ("Post.construct().$()", "model_copy copy"),
                (
                    "pydantic.TypeAdapter(Post).$()",
                    "validate_python validate_json",
                ),
                ("pydantic.$(Post, {})", "parse_obj_as"),
            ],
        );
    }
}

const SQLALCHEMY: &str = "
import sqlmodel
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import orm, select
from sqlalchemy.orm import relationship, sessionmaker
from sqlalchemy.ext.asyncio import AsyncSession, async_sessionmaker
db = SQLAlchemy()  # -> external
class Post(db.Model):
    def publish(self): ...
plain: orm.Session
awaited: AsyncSession
scoped: orm.scoped_session
typed: sqlmodel.Session
made = sessionmaker()()  # -> external
made_awaited = async_sessionmaker()()  # -> external
mapped: orm.Mapped[Post]
";

#[test]
fn sqlalchemy_sessions() {
    check_values(
        SQLALCHEMY,
        "Post.publish",
        &[
            ("$.get(Post, 1)", "plain awaited scoped typed db.session"),
            ("$.get_one(Post, 1)", "made made_awaited"),
            ("plain.$(mapped)", "merge"),
            ("plain.query(Post).$()", "first one one_or_none get scalar"),
            ("Post.query.$()", "get_or_404 first_or_404 one_or_404"),
            (
                "plain.scalar(select(Post).$())",
                "where filter filter_by join outerjoin select_from order_by group_by",
            ),
            (
                "plain.scalar(select(Post).$())",
                "having limit offset distinct options execution_options with_for_update",
            ),
            ("plain.scalars(select(Post)).unique().$()[0]", "all"),
            (
                "plain.execute(select(Post)).unique().$()",
                "scalar scalar_one scalar_one_or_none",
            ),
            ("plain.execute(select(Post)).$().one()", "scalars"),
            ("typed.$(sqlmodel.select(Post)).one()", "exec"),
            ("db.$(Post, 1)", "get_or_404"),
            ("db.$(db.select(Post))", "first_or_404 one_or_404"),
            ("$(Post)[0]", "relationship db.relationship"),
        ],
    );
}

#[test]
fn rows_and_further_columns_are_no_models() {
    check_values(
        SQLALCHEMY,
        "?",
        &[
            ("plain.$(Post, Post).first()", "query"),
            ("plain.execute(select(Post, Post)).$(1).one()", "scalars"),
            ("typed.$(sqlmodel.select(Post, Post)).one()", "exec"),
        ],
    );
}
