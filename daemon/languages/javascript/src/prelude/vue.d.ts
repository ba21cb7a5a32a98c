// Vue's macros need no import, and under Nuxt neither do its functions.
declare const defineEmits: Host, defineExpose: Host, defineOptions: Host;
declare function defineProps<T>(options?: unknown): T;
declare function withDefaults<T>(props: T, defaults: unknown): T;
interface Ref<T> {
  value: T;
}
type ComputedRef<T> = Ref<T>;
type ShallowRef<T> = Ref<T>;
declare function ref<T>(first?: T): Ref<T>;
declare function shallowRef<T>(first?: T): Ref<T>;
declare function computed<T>(f: () => T): Ref<T>;
declare function reactive<T>(value: T): T;

declare module "vue" {
  export { Ref, ComputedRef, ShallowRef, ref, shallowRef, computed, reactive, defineProps, withDefaults };
  type Reactive<T> = T;
  type ShallowReactive<T> = T;
  type DeepReadonly<T> = T;
  type UnwrapNestedRefs<T> = T;
  function shallowReactive<T>(value: T): T;
  function readonly<T>(value: T): T;
  function markRaw<T>(value: T): T;
  function toRaw<T>(value: T): T;
  function toRefs<T>(value: T): { [Key in keyof T]: Ref<T[Key]> };
}
