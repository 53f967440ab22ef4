package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.type.EnumOrdinalTypeHandler;
import org.apache.ibatis.type.EnumTypeHandler;
import org.apache.ibatis.type.JdbcType;
import org.apache.ibatis.type.TypeHandler;
import org.apache.ibatis.type.TypeHandlerRegistry;
import org.apache.ibatis.type.UnknownTypeHandler;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Works out what MyBatis's type handlers make of a key. */
final class MyBatisHandlers {
    private MyBatisHandlers() {}

    /** Gives null if the key is bound as it is. */
    static @Nullable Binding bindingOf(Configuration configuration, List<ParameterMapping> placeholders, Class<?> key) {
        if (key == Object.class || key == Number.class || key.isInterface()) {
            throw new GuardException("the type of its key is unknown, and so is the type handler that binds it."
                    + " Make the key a typed parameter or a property of one.");
        }
        // Any placeholder may be the key's, unless it is declared to take another type.
        Set<Class<?>> handlers = placeholders.stream()
                .filter(placeholder -> mayTake(placeholder.getJavaType(), key))
                .flatMap(placeholder -> placeholder.getTypeHandler() instanceof UnknownTypeHandler
                        ? registered(configuration, key)
                        : Stream.<Class<?>>of(placeholder.getTypeHandler().getClass()))
                .collect(Collectors.toSet());
        for (Class<?> handler : handlers) {
            if (!isOwn(handler) || handler.getSimpleName().equals("DateOnlyTypeHandler")) {
                throw new GuardException("the type handler " + handler.getName() + " may bind another value than the"
                        + " key. Pass the value as it is stored, and give other placeholders a javaType.");
            }
        }
        if (!key.isEnum()) {
            return null;
        }
        if (handlers.equals(Set.of(EnumTypeHandler.class))) {
            return new Binding(String.class, value -> ((Enum<?>) value).name());
        }
        if (handlers.equals(Set.of(EnumOrdinalTypeHandler.class))) {
            return new Binding(Integer.class, MyBatisHandlers::ordinalOf);
        }
        throw new GuardException("how the statement binds " + key.getSimpleName()
                + " cannot be told. Give each placeholder a javaType.");
    }

    /** Every handler that MyBatis may choose for a class, whichever JDBC type is in play. */
    static Stream<Class<?>> registered(Configuration configuration, Class<?> type) {
        TypeHandlerRegistry registry = configuration.getTypeHandlerRegistry();
        return Stream.concat(Stream.of((JdbcType) null), Arrays.stream(JdbcType.values()))
                .map(jdbcType -> registry.getTypeHandler(type, jdbcType))
                .filter(Objects::nonNull)
                .<Class<?>>map(Object::getClass);
    }

    static boolean isOwn(Class<?> handler) {
        return handler.getPackageName().equals(TypeHandler.class.getPackageName());
    }

    private static boolean mayTake(Class<?> declared, Class<?> key) {
        return ClassUtils.isAssignable(declared, key);
    }

    @SuppressWarnings("EnumOrdinal") // The ordinal is what the handler stores.
    private static Object ordinalOf(Object value) {
        return ((Enum<?>) value).ordinal();
    }
}
