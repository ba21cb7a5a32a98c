<?php
// Arrays, and the functions that keep the type of their elements.

/** @template T */
class Items {
    /** @return T */
    function offsetGet($key = null) {}
    /** @return T */
    function current() {}
}

/**
 * @template T
 * @template U
 * @param callable(T): U $map
 * @param T[] $items
 * @return U[]
 */
function array_map($map, $items, ...$more) {}
/**
 * @template T
 * @param T[] $items
 * @param callable(T): bool $keep
 * @return T[]
 */
function array_filter($items, $keep = null, $mode = 0) {}
/**
 * @template T
 * @param T[] $items
 * @param callable(T, T): int $compare
 */
function usort($items, $compare) {}
/** @template T @param T $items @return T */
function array_values($items) {}
/** @template T @param T $items @return T */
function array_reverse($items, $keepKeys = false) {}
/** @template T @param T $items @return T */
function array_merge($items, ...$more) {}
/** @template T @param T $items @return T */
function array_slice($items, ...$bounds) {}
/** @template T @param T[] $items @return T */
function array_shift($items) {}
/** @template T @param T[] $items @return T */
function array_pop($items) {}
/** @template T @param T[] $items @return T */
function reset($items) {}
/** @template T @param T[] $items @return T */
function current($items) {}
/** @template T @param T[] $items @return T */
function end($items) {}

// Laravel's container. A call of `app` or `resolve` is typed by `laravel_make` in a project that
// requires Laravel.

function app($class = null, $parameters = []) {}
function resolve($class, $parameters = []) {}
/** @template T @param class-string<T> $class @return T */
function laravel_make($class, $parameters = []) {}
