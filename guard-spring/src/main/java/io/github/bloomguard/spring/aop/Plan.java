package io.github.bloomguard.spring.aop;

import io.github.bloomguard.Caller;
import io.github.bloomguard.Comparison;
import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.spring.aop.Outcomes.Outcome;
import io.github.bloomguard.spring.method.Answer;
import io.github.bloomguard.spring.method.CallKeys;
import io.github.bloomguard.spring.method.Key;
import io.github.bloomguard.spring.method.KeyPart;
import io.github.bloomguard.spring.method.Lookup;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/** What happens on a call to one guarded method: read the key, ask the guard, then answer or go through. */
public final class Plan implements MethodInterceptor {
    private static final System.Logger LOG = System.getLogger(Plan.class.getName());

    /** Each key that is reported may cost its caller a query. */
    private static final int MAX_REPORTED = 8;

    private final String method;
    private final Guard guard;
    private final Caller caller;
    private final boolean shadow;
    private final @Nullable Comparison comparison;
    private final CallKeys reader;
    private final Answer answer;
    private final Predicate<MethodInvocation> mayReject;
    private final Outcomes outcomes;
    private final KeyPart.@Nullable Parameter shortened;
    private final AtomicLong differences = new AtomicLong();

    Plan(String method, Lookup lookup, Key key, InnerAdvice inner, Guard guard, Caller caller, boolean shadow) {
        this.method = method;
        this.guard = guard;
        this.caller = caller;
        this.shadow = shadow;
        this.comparison = key.comparison(lookup.database());
        this.reader = new CallKeys(key.parts());
        this.answer = inner.around(lookup.answer());
        this.mayReject = inner.orRejects(lookup.mayReject());
        this.outcomes = new Outcomes(lookup.answer(), inner);
        boolean mayShorten = lookup.separable() && inner.ignoresKeys();
        this.shortened = mayShorten && reader.leader() instanceof KeyPart.Parameter parameter ? parameter : null;
    }

    /** The method's class, name and parameter types. */
    public String method() {
        return method;
    }

    /** How many of the method's results differed from what the guard would have answered. Only shadow mode can tell. */
    public long differences() {
        return differences.get();
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object lead = reader.lead(call.getArguments());
        if (lead != null && reader.isMany(lead)) {
            return invokeForMany(call, lead);
        }
        Object key = reader.keyOf(lead, call.getArguments());
        Verdict verdict = guard.judge(key, caller, comparison);
        if (verdict == Verdict.ABSENT && mustGoThrough(call)) {
            verdict = Verdict.METHOD_RULE;
        }
        return switch (guard.count(verdict)) {
            case ABSENT -> shadow ? compare(call, Collections.singletonList(key)) : answer.to(call);
            case MAYBE_PRESENT -> report(call, Collections.singletonList(key));
            default -> call.proceed();
        };
    }

    private @Nullable Object invokeForMany(MethodInvocation call, Object given) throws Throwable {
        List<?> elements = CallKeys.elementsOf(given);
        // To some methods no keys means all rows.
        if (elements.isEmpty()) {
            return call.proceed();
        }
        List<@Nullable Object> keys = new ArrayList<>(elements.size());
        for (Object element : elements) {
            keys.add(reader.keyOf(element, call.getArguments()));
        }
        List<Verdict> verdicts = guard.judgeAll(keys, caller, comparison);
        List<@Nullable Object> kept = new ArrayList<>();
        for (int index = 0; index < elements.size(); index++) {
            if (verdicts.get(index) != Verdict.ABSENT) {
                kept.add(elements.get(index));
            }
        }
        boolean overruled = kept.isEmpty() && mustGoThrough(call);
        for (int index = 0; index < verdicts.size(); index++) {
            guard.count(overruled ? Verdict.METHOD_RULE : verdicts.get(index));
        }
        if (overruled) {
            return call.proceed();
        }
        if (kept.isEmpty()) {
            return shadow ? compare(call, keys) : answer.to(call);
        }
        List<@Nullable Object> passed = new ArrayList<>();
        for (int index = 0; index < keys.size() && passed.size() < MAX_REPORTED; index++) {
            if (verdicts.get(index) == Verdict.MAYBE_PRESENT) {
                passed.add(keys.get(index));
            }
        }
        MethodInvocation shorter = kept.size() < elements.size() ? withOnly(kept, call, given) : null;
        if (shorter != null && !shadow) {
            return report(shorter, passed);
        }
        Object result = report(call, passed);
        if (shorter != null && result instanceof Map<?, ?> found) {
            for (int index = 0; index < keys.size(); index++) {
                if (verdicts.get(index) == Verdict.ABSENT && holds(found, elements.get(index))) {
                    differed(keys.subList(index, index + 1));
                    break;
                }
            }
        }
        return result;
    }

    private boolean mustGoThrough(MethodInvocation call) {
        try {
            return mayReject.test(call);
        } catch (RuntimeException unreadable) {
            return true;
        }
    }

    /** Runs a call whose keys passed the filter, and tells the guard if they found nothing. */
    private @Nullable Object report(MethodInvocation call, List<@Nullable Object> passed) throws Throwable {
        return outcomes.watch(call, Outcome.ABSENT, () -> {
            for (Object key : passed) {
                if (key != null) {
                    guard.foundNothing(key, comparison);
                }
            }
        });
    }

    /** Runs a call that the guard would have answered. */
    private @Nullable Object compare(MethodInvocation call, List<@Nullable Object> absent) throws Throwable {
        return outcomes.watch(call, Outcome.OTHER, () -> differed(absent));
    }

    private void differed(List<@Nullable Object> absent) {
        // A row may have been committed since the verdict. What the call left in its session must not hide the answer.
        boolean stillAbsent = guard.judgeAll(absent, Caller.OUTSIDE_TRANSACTION, comparison).stream()
                .allMatch(Verdict.ABSENT::equals);
        if (stillAbsent && differences.incrementAndGet() == 1) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    guard.name() + ": for an absent key, " + method + " did not give what the guard would have."
                            + " Mend its @BloomGuarded, or remove it, before leaving shadow mode."
                            + " Further differences are only counted.");
        }
    }

    private static boolean holds(Map<?, ?> found, @Nullable Object element) {
        try {
            return found.containsKey(element);
        } catch (RuntimeException keyedOtherwise) {
            return false;
        }
    }

    /** The same call with fewer keys, or null if leaving some out could change it. */
    private @Nullable MethodInvocation withOnly(List<@Nullable Object> kept, MethodInvocation call, Object given) {
        // A sorted set's comparator decides what it contains, which a copy would lose.
        if (shortened == null || given instanceof SortedSet<?> || !(call instanceof ProxyMethodInvocation proxied)) {
            return null;
        }
        Object copy = copyLike(given, kept);
        if (!shortened.type().toClass().isInstance(copy)) {
            return null;
        }
        // A clone, because the advice outside the guard may still read the caller's arguments.
        Object[] arguments = call.getArguments().clone();
        arguments[shortened.index()] = copy;
        return proxied.invocableClone(arguments);
    }

    private static Object copyLike(Object given, List<@Nullable Object> kept) {
        if (given instanceof Collection<?>) {
            return given instanceof Set<?> ? new LinkedHashSet<>(kept) : kept;
        }
        Object array = Array.newInstance(given.getClass().getComponentType(), kept.size());
        for (int index = 0; index < kept.size(); index++) {
            Array.set(array, index, kept.get(index));
        }
        return array;
    }
}
