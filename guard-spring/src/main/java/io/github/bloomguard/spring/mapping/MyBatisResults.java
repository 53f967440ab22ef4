package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.ibatis.binding.BindingException;
import org.apache.ibatis.binding.MapperMethod.MethodSignature;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ResultMap;
import org.apache.ibatis.reflection.factory.ObjectFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.NumberUtils;

/** What a mapper method gives when no row matches. */
final class MyBatisResults {
    private MyBatisResults() {}

    static Supplier<@Nullable Object> absent(MappedStatement statement, MethodSignature signature, QueryShape shape) {
        if (signature.returnsCursor()) {
            throw new GuardException(
                    "a Cursor lives and ends with its session. Return a List, or take a ResultHandler.");
        }
        if (statement.getResultMaps().size() == 1) {
            if (shape == QueryShape.ROWS || shape == QueryShape.GROUPS) {
                return noRows(statement, signature);
            }
            Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(signature.getReturnType());
            if (shape != QueryShape.UNKNOWN && readsPlainly(statement, type)) {
                if (type == Boolean.class) {
                    return () -> false;
                }
                if (shape == QueryShape.COUNT && NumberUtils.STANDARD_NUMBER_TYPES.contains(type)) {
                    Number zero = NumberUtils.convertNumberToTargetClass(0L, type.asSubclass(Number.class));
                    return () -> zero;
                }
            }
        }
        throw new GuardException(
                "what MyBatis gives as " + signature.getReturnType().getSimpleName()
                        + " when no row matches cannot be known. Select columns that are not aggregates;"
                        + " a number from count(…); or a boolean from count(…), count(…) > 0 or exists(…).");
    }

    private static Supplier<@Nullable Object> noRows(MappedStatement statement, MethodSignature signature) {
        Class<?> type = signature.getReturnType();
        ObjectFactory objects = statement.getConfiguration().getObjectFactory();
        if (type.isArray()) {
            return () -> Array.newInstance(type.getComponentType(), 0);
        }
        if (signature.returnsMany()) {
            return type.isAssignableFrom(ArrayList.class) ? ArrayList::new : () -> objects.create(type);
        }
        if (signature.returnsMap()) {
            return () -> objects.create(Map.class);
        }
        if (signature.returnsOptional()) {
            return Optional::empty;
        }
        if (type.isPrimitive() && !signature.returnsVoid()) {
            return () -> {
                throw new BindingException("Mapper method '" + statement.getId()
                        + "' attempted to return null from a method with a primitive return type (" + type + ").");
            };
        }
        return () -> null;
    }

    /** Whether the row's one value becomes this type through MyBatis's own handler. */
    private static boolean readsPlainly(MappedStatement statement, Class<?> type) {
        ResultMap row = statement.getResultMaps().get(0);
        return ClassUtils.resolvePrimitiveIfNecessary(row.getType()) == type
                && row.getResultMappings().isEmpty()
                && MyBatisHandlers.registered(statement.getConfiguration(), row.getType())
                        .allMatch(MyBatisHandlers::isOwn);
    }
}
