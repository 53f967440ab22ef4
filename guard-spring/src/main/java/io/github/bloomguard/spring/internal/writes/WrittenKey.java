package io.github.bloomguard.spring.internal.writes;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.BloomWrite;
import io.github.bloomguard.spring.internal.plan.KeyExpression;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/** The key expressions of one {@code @BloomWrite}, in the order of a guard's columns. */
final class WrittenKey {
    private static final Set<Class<?>> VALUES =
            Set.of(String.class, UUID.class, BigDecimal.class, BigInteger.class, LocalDate.class);

    private final List<KeyExpression> parts;

    /** {@code order} gives, for each column of the guard, its position in the annotation. */
    WrittenKey(Method method, BloomWrite annotation, List<Integer> order) {
        String[] keys = annotation.key();
        int columns = annotation.column().length;
        if (columns == 0 || columns != (keys.length == 0 ? method.getParameterCount() : keys.length)) {
            throw new GuardException("it names " + columns + " columns. Name at least one, and give one key for each.");
        }
        this.parts = order.stream()
                .map(index -> new KeyExpression(
                        keys.length == 0 ? "#p" + index : keys[index],
                        method,
                        parameter -> ResolvableType.forMethodParameter(method, parameter),
                        true))
                .toList();
    }

    boolean usesResult() {
        return parts.stream().anyMatch(KeyExpression::usesResult);
    }

    /** Whether the key reads something that the method could change before it writes. */
    boolean mayChange() {
        return !parts.stream().flatMap(part -> part.typesRead().stream()).allMatch(WrittenKey::isImmutable);
    }

    /** Gives the key of each row. Collections are paired by position, and a single value stands in every row. */
    List<List<@Nullable Object>> read(@Nullable Object[] arguments, @Nullable Object result) {
        List<@Nullable Object> values = new ArrayList<>();
        int rows = -1;
        for (KeyExpression part : parts) {
            Object value = ObjectUtils.unwrapOptional(part.read(arguments, ObjectUtils.unwrapOptional(result)));
            if (ObjectUtils.isArray(value) && !(value instanceof byte[])) {
                value = Arrays.asList(ObjectUtils.toObjectArray(value));
            }
            if (value instanceof Collection<?> many) {
                if (rows >= 0 && rows != many.size()) {
                    throw new IllegalArgumentException("The collections differ in size");
                }
                rows = many.size();
                value = new ArrayList<>(many);
            }
            values.add(value);
        }
        List<List<@Nullable Object>> keys = new ArrayList<>();
        for (int row = 0; row < (rows < 0 ? 1 : rows); row++) {
            List<@Nullable Object> key = new ArrayList<>();
            for (Object value : values) {
                key.add(value instanceof List<?> many ? many.get(row) : value);
            }
            keys.add(key);
        }
        return keys;
    }

    private static boolean isImmutable(Class<?> type) {
        return type.isRecord()
                ? Stream.of(type.getRecordComponents()).allMatch(part -> isPlainValue(part.getType()))
                : isPlainValue(type);
    }

    private static boolean isPlainValue(Class<?> type) {
        return ClassUtils.isPrimitiveOrWrapper(type) || type.isEnum() || VALUES.contains(type);
    }
}
