//! The conventions that Java and Kotlin share.

use fgd_facts::{ImplicitUses, Names, Packaging};

pub const IMPLICIT_USES: ImplicitUses = ImplicitUses {
    starts: Names("main premain agentmain"),
    special_names: Names("_ __*"),
    hooks: Names(
        "get* set* is* toString equals hashCode clone finalize compareTo close read* write* \
         valueOf of from* invoke component* iterator contains",
    ),
    entry_files: Names("*.gradle *-info"),
    has_reflection: true,
    member_lookups: Names("getMethod getDeclaredMethod getMethods"),
    inert_annotations: Names("Deprecated Nullable NonNull NotNull JvmStatic"),
    inert_bases: Names("Object Exception Error RuntimeException"),
    ..ImplicitUses::NONE
};

pub const PACKAGING: Packaging = Packaging {
    build_files: Names("pom.xml build.gradle build.gradle.kts"),
    is_application: |package| {
        package.is_built_to_run(&[
            "spring-boot-maven-plugin",
            "org.springframework.boot\"",
            "org.springframework.boot'",
            "android.application",
            "mainClass",
        ])
    },
    ..Packaging::PLAIN
};
