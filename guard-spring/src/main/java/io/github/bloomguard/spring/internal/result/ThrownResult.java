package io.github.bloomguard.spring.internal.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bloomguard.GuardException;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The exception that a method throws when it finds nothing, with the message that the method gives it.
 *
 * @param message the constructor's argument, in pieces that have the key between them; empty if it takes none
 * @param copiedFor the key of the call whose message was copied, or null if none was
 */
record ThrownResult(
        Constructor<?> constructor,
        List<String> message,
        @Nullable String copiedFor) implements AbsentResult {

    /** Refuses an exception that cannot be made or, unless {@code method} is null, that it cannot throw. */
    static void requirePossible(Class<? extends Throwable> type, @Nullable Method method) {
        boolean unchecked = RuntimeException.class.isAssignableFrom(type) || Error.class.isAssignableFrom(type);
        if (method != null && !unchecked && !ReflectionUtils.declaresException(method, type)) {
            throw new GuardException("it does not declare the checked exception " + type.getSimpleName()
                    + ". Add it to the throws clause, or name an unchecked one in orThrow.");
        }
        if (constructorsOf(type).isEmpty()) {
            throw new GuardException("the orThrow exception " + type.getSimpleName()
                    + " cannot be made. Give it a constructor that takes no argument or a message.");
        }
    }

    /**
     * Finds a way to make an exception like a real one: with no argument, from the key, or from its message.
     *
     * @param code the class whose method threw it
     */
    static @Nullable ThrownResult like(Throwable real, Call call, Class<?> code) {
        String key = call.key().toString();
        String text = real.getMessage();
        List<ThrownResult> ways = new ArrayList<>();
        for (Constructor<?> constructor : constructorsOf(real.getClass())) {
            if (constructor.getParameterCount() == 0) {
                ways.add(0, new ThrownResult(constructor, List.of(), null));
            } else if (text != null && !key.isEmpty()) {
                ways.add(new ThrownResult(constructor, List.of("", ""), null));
                List<String> pieces = List.of(text.split(Pattern.quote(key), -1));
                if (areLiterals(pieces, code) || areLiterals(pieces, Optional.class)) {
                    ways.add(new ThrownResult(constructor, pieces, key));
                }
            }
        }
        return ways.stream()
                .filter(way -> way.matches(new Outcome(null, real), call))
                .findFirst()
                .orElse(null);
    }

    /** Text that the class file does not spell out may hold another caller's name or language, so it is never copied. */
    private static boolean areLiterals(List<String> pieces, Class<?> code) {
        try {
            String file = new ClassPathResource(ClassUtils.getClassFileName(code), code).getContentAsString(UTF_8);
            return pieces.stream().allMatch(file::contains);
        } catch (IOException unreadable) {
            return false;
        }
    }

    private static List<Constructor<?>> constructorsOf(Class<?> type) {
        return Stream.of(type.getDeclaredConstructors())
                .filter(each -> !Modifier.isAbstract(type.getModifiers()))
                .filter(each -> each.getParameterCount() == 0
                        || Arrays.equals(each.getParameterTypes(), new Class<?>[] {String.class}))
                .filter(Constructor::trySetAccessible)
                .toList();
    }

    @Override
    public Object create(Call call) throws Throwable {
        throw make(call);
    }

    @Override
    public boolean matches(Outcome outcome, Call call) {
        Throwable real = outcome.thrown();
        try {
            Throwable made = make(call);
            return real != null
                    && real.getClass() == made.getClass()
                    && Objects.equals(real.getMessage(), made.getMessage())
                    && (real.getCause() == null) == (made.getCause() == null);
        } catch (ReflectiveOperationException rejected) {
            return false;
        }
    }

    /** Only another key can tell which parts of a copied message are the key, and that the rest stays the same. */
    @Override
    public boolean isProvedBy(Call call) {
        return !call.key().toString().equals(copiedFor);
    }

    private Throwable make(Call call) throws ReflectiveOperationException {
        return (Throwable)
                (message.isEmpty()
                        ? constructor.newInstance()
                        : constructor.newInstance(String.join(call.key().toString(), message)));
    }
}
