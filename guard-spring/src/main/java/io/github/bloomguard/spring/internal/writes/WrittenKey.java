package io.github.bloomguard.spring.internal.writes;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.BloomWrite;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.TypeReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** The key expressions of one {@code @BloomWrite}, in the order of a guard's columns. */
final class WrittenKey {
    private static final String RESULT = "result";
    private static final Set<Class<?>> VALUES =
            Set.of(String.class, UUID.class, BigDecimal.class, BigInteger.class, LocalDate.class);

    private final Method method;
    private final Map<String, Integer> variables = new LinkedHashMap<>();
    private final List<SpelExpression> parts = new ArrayList<>();
    private final StandardEvaluationContext shared = new StandardEvaluationContext();
    private boolean usesResult;
    private boolean mayChange;

    /** {@code order} gives, for each column of the guard, its position in the annotation. */
    WrittenKey(Method method, BloomWrite annotation, List<Integer> order) {
        this.method = method;
        String[] names = new DefaultParameterNameDiscoverer().getParameterNames(method);
        for (int index = 0; index < method.getParameterCount(); index++) {
            if (names != null) {
                variables.put(names[index], index);
            }
            variables.putIfAbsent("p" + index, index);
            variables.putIfAbsent("a" + index, index);
        }
        shared.setTypeLocator(new StandardTypeLocator(method.getDeclaringClass().getClassLoader()));
        String[] keys = annotation.key();
        int columns = annotation.column().length;
        if (columns == 0 || columns != (keys.length == 0 ? method.getParameterCount() : keys.length)) {
            throw new GuardException("it names " + columns + " columns. Name at least one, and give one key for each.");
        }
        order.forEach(index -> parts.add(parse(keys.length == 0 ? "#p" + index : keys[index])));
    }

    boolean usesResult() {
        return usesResult;
    }

    /** Whether the key reads something that the method could change before it writes. */
    boolean mayChange() {
        return mayChange;
    }

    /** Gives the key of each row. Collections are paired by position, and a single value stands in every row. */
    List<List<@Nullable Object>> read(@Nullable Object[] arguments, @Nullable Object result) {
        StandardEvaluationContext context = new StandardEvaluationContext();
        shared.applyDelegatesTo(context);
        context.setTypeLocator(shared.getTypeLocator());
        context.setVariable(RESULT, ObjectUtils.unwrapOptional(result));
        variables.forEach((name, index) -> context.setVariable(name, arguments[index]));
        List<@Nullable Object> values = new ArrayList<>();
        int rows = -1;
        for (SpelExpression part : parts) {
            Object value = ObjectUtils.unwrapOptional(part.getValue(context));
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

    private SpelExpression parse(String text) {
        SpelExpression expression;
        try {
            expression = new SpelExpressionParser().parseRaw(text);
        } catch (ParseException | IllegalArgumentException | IllegalStateException e) {
            throw new GuardException(
                    "the key \"" + text + "\" is not valid SpEL (" + e.getMessage() + "). Correct it.");
        }
        SpelNode root = expression.getAST();
        if ((root instanceof CompoundExpression ? root.getChild(0) : root) instanceof PropertyOrFieldReference) {
            throw new GuardException("the key \"" + text + "\" does not resolve. Write a parameter with a leading #.");
        }
        check(root);
        return expression;
    }

    /** SpEL reads an unknown variable as null, which would pass for a row without a key. */
    private void check(SpelNode node) {
        if (node instanceof BeanReference) {
            throw new GuardException(
                    "a key cannot use the bean " + node.toStringAST() + ". Use the parameters or #result.");
        }
        mayChange |= node instanceof TypeReference;
        if (node instanceof VariableReference) {
            String name = node.toStringAST().substring(1);
            Integer index = variables.get(name);
            mayChange |= index != null && !isImmutable(method.getParameterTypes()[index]);
            if (!variables.containsKey(name) && name.equals(RESULT) && method.getReturnType() != void.class) {
                usesResult = true;
            } else if (!variables.containsKey(name) && !name.equals("this")) {
                throw new GuardException(
                        "'#" + name + "' in its key does not resolve. Use what the method returns or one of "
                                + variables.keySet() + "; names need the -parameters compiler flag.");
            }
        }
        if (node instanceof CompoundExpression
                && node.getChild(0) instanceof VariableReference variable
                && node.getChild(1) instanceof PropertyOrFieldReference property) {
            Integer index = variables.get(variable.toStringAST().substring(1));
            if (index != null) {
                requireProperty(method.getParameterTypes()[index], property.getName());
            }
        }
        for (int index = 0; index < node.getChildCount(); index++) {
            check(node.getChild(index));
        }
    }

    private static boolean isImmutable(Class<?> type) {
        return type.isRecord()
                ? Stream.of(type.getRecordComponents()).allMatch(part -> isPlainValue(part.getType()))
                : isPlainValue(type);
    }

    private static boolean isPlainValue(Class<?> type) {
        return ClassUtils.isPrimitiveOrWrapper(type) || type.isEnum() || VALUES.contains(type);
    }

    private static void requireProperty(Class<?> type, String name) {
        String suffix = StringUtils.capitalize(name);
        if (type != Object.class
                && !type.isArray()
                && ReflectionUtils.findField(type, name) == null
                && Stream.of(name, "get" + suffix, "get" + name, "is" + suffix)
                        .noneMatch(getter -> ClassUtils.hasMethod(type, getter))) {
            throw new GuardException("'" + name + "' in its key does not resolve. Use a public property of "
                    + type.getSimpleName() + ".");
        }
    }
}
