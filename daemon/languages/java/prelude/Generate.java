import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/**
 * Writes the prelude from the running JDK's signatures: {@code java Generate.java types.txt > ../src/prelude.java}.
 *
 * <p>The prelude is parsed whenever a project is loaded, so each type has only as much as its section of the list asks.
 */
public class Generate {
    enum Detail { SIGNATURES, RESULTS, CONSTANTS, HIERARCHY }

    static final Map<Class<?>, Detail> TYPES = new LinkedHashMap<>();

    public static void main(String[] args) throws Exception {
        Detail detail = null;
        String in = "";
        for (String word : Files.readString(Path.of(args[0])).replaceAll("#.*", "").trim().split("\\s+")) {
            if (word.startsWith("[")) detail = Detail.valueOf(word.replaceAll("\\W", ""));
            else if (word.endsWith(":")) in = word.replace(':', '.');
            else TYPES.put(Class.forName(in + word), detail);
        }
        List.copyOf(TYPES.keySet()).forEach(Generate::addSupertypes);
        System.out.println("// Written by prelude/Generate.java. `$` is a type that the prelude leaves out.");
        TYPES.keySet().stream().filter(type -> !type.isMemberClass()).forEach(type -> System.out.println(declare(type)));
    }

    static void addSupertypes(Class<?> type) {
        for (Type base : supertypes(type)) {
            if (TYPES.putIfAbsent(erase(base), Detail.HIERARCHY) == null) addSupertypes(erase(base));
        }
    }

    static List<Type> supertypes(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(base -> base != Object.class && Modifier.isPublic(erase(base).getModifiers()))
                .filter(base -> !erase(base).getName().matches("java.lang.constant.*|.*TypeDescriptor.*|.*RandomGenerator"))
                .toList();
    }

    static Class<?> erase(Type type) {
        return (Class<?>) (type instanceof ParameterizedType applied ? applied.getRawType() : type);
    }

    static String declare(Class<?> type) {
        StringBuilder out = new StringBuilder(Modifier.isFinal(type.getModifiers()) ? "final " : "");
        out.append(type.isInterface() ? "interface " : "class ").append(type.getSimpleName());
        out.append(generics(type.getTypeParameters()));
        List<Type> bases = supertypes(type);
        out.append(bases.isEmpty() ? "" : (type.isInterface() ? " extends " : " implements ") + names(bases.stream()));
        Set<String> members = new TreeSet<>();
        if (TYPES.get(type) != Detail.HIERARCHY) members.addAll(fields(type));
        if (TYPES.get(type).compareTo(Detail.RESULTS) <= 0) members.addAll(methods(type));
        Stream.of(type.getDeclaredClasses()).filter(TYPES::containsKey).map(Generate::declare).forEach(members::add);
        return out + " {" + members.stream().map(member -> " " + member).collect(Collectors.joining()) + " }";
    }

    static List<String> fields(Class<?> type) {
        Map<String, List<String>> byType = Stream.of(type.getDeclaredFields()).filter(Generate::isVisible).collect(
                Collectors.groupingBy(field -> name(field.getGenericType()), Collectors.mapping(Field::getName, Collectors.toList())));
        return byType.entrySet().stream().map(group -> group.getKey() + " " + String.join(",", group.getValue()) + ";").toList();
    }

    static List<String> methods(Class<?> type) {
        List<String> declared = new ArrayList<>();
        Stream<Method> visible = Stream.of(type.getDeclaredMethods()).filter(Generate::isVisible);
        for (List<Method> overloads : visible.filter(method -> !method.isBridge() || type == StringBuilder.class)
                .collect(Collectors.groupingBy(Method::getName)).values()) {
            if (type == StringBuilder.class) overloads.removeIf(method -> method.isBridge() && !method.getReturnType().isPrimitive());
            if (overloads.stream().allMatch(Generate::isRestated)) continue;
            Set<String> results = overloads.stream().map(method -> name(method.getGenericReturnType())).collect(Collectors.toSet());
            boolean isGeneric = overloads.stream().anyMatch(method -> method.getTypeParameters().length > 0);
            if (TYPES.get(type) == Detail.RESULTS && results.equals(Set.of("void"))) continue;
            if (TYPES.get(type) == Detail.RESULTS && results.size() == 1 && !isGeneric) {
                if (!results.contains("$")) declared.add(results.iterator().next() + " " + overloads.get(0).getName() + "();");
            } else {
                overloads.stream().filter(method -> method.getParameterCount() <= 5).map(Generate::signature).forEach(declared::add);
            }
        }
        return declared;
    }

    /** Whether a listed supertype already says all that this declaration says. */
    static boolean isRestated(Method method) {
        Class<?> owner = method.getDeclaringClass();
        return !Modifier.isStatic(method.getModifiers()) && TYPES.entrySet().stream()
                .filter(base -> base.getValue() == Detail.SIGNATURES && base.getKey() != owner && base.getKey().isAssignableFrom(owner))
                .filter(base -> base.getKey() != Object.class || !method.getName().equals("clone"))
                .flatMap(base -> Stream.of(base.getKey().getDeclaredMethods()))
                .anyMatch(above -> above.getName().equals(method.getName()) && above.getReturnType() == method.getReturnType()
                        && Arrays.equals(above.getParameterTypes(), method.getParameterTypes()));
    }

    static String signature(Method method) {
        List<String> params = new ArrayList<>();
        for (Type param : method.getGenericParameterTypes()) params.add(name(param) + " a");
        if (method.isVarArgs()) params.add(params.remove(params.size() - 1).replaceFirst("\\[] a$", "... a"));
        boolean isStatic = Modifier.isStatic(method.getModifiers()) && method.getDeclaringClass().isInterface();
        String modifier = isStatic ? "static " : method.isDefault() ? "default " : "";
        return modifier + generics(method.getTypeParameters()) + name(method.getGenericReturnType()) + " " + method.getName()
                + "(" + String.join(",", params) + ");";
    }

    static boolean isVisible(Member member) {
        return (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
    }

    static String generics(TypeVariable<?>[] params) {
        return params.length == 0 ? "" : "<" + names(Stream.of(params)) + ">";
    }

    static String names(Stream<? extends Type> types) {
        return types.map(Generate::name).collect(Collectors.joining(","));
    }

    static String name(Type type) {
        if (type instanceof GenericArrayType array) return name(array.getGenericComponentType()) + "[]";
        if (type instanceof WildcardType any) {
            Type bound = any.getLowerBounds().length > 0 ? any.getLowerBounds()[0] : any.getUpperBounds()[0];
            return bound == Object.class ? "?" : name(bound);
        }
        if (type instanceof ParameterizedType applied) {
            String raw = name(applied.getRawType());
            return raw.equals("$") ? raw : raw + "<" + names(Stream.of(applied.getActualTypeArguments())) + ">";
        }
        if (!(type instanceof Class<?> plain)) return type.getTypeName();
        if (plain.isArray()) return name(plain.getComponentType()) + "[]";
        if (!plain.isPrimitive() && !TYPES.containsKey(plain)) return "$";
        return (plain.isMemberClass() ? name(plain.getDeclaringClass()) + "." : "") + plain.getSimpleName();
    }
}
