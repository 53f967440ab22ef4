package io.github.bloomguard.spring.aop;

import io.github.bloomguard.Caller;
import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.spring.method.Answer;
import io.github.bloomguard.spring.method.CallKeys;
import io.github.bloomguard.spring.method.KeyPart;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/** What happens on a call to one guarded method: read the key, ask the guard, then answer or go through. */
public final class Plan implements MethodInterceptor {
    private final Guard guard;
    private final Caller caller;
    private final CallKeys reader;
    private final Answer answer;
    private final KeyPart.@Nullable Parameter shortened;

    Plan(Guard guard, Caller caller, List<KeyPart> parts, Answer answer, boolean mayShorten) {
        this.guard = guard;
        this.caller = caller;
        this.reader = new CallKeys(parts);
        this.answer = answer;
        this.shortened = mayShorten && reader.leader() instanceof KeyPart.Parameter parameter ? parameter : null;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object lead = reader.lead(call.getArguments());
        if (lead != null && reader.isMany(lead)) {
            return invokeForMany(call, lead);
        }
        Object key = reader.keyOf(lead, call.getArguments());
        return guard.check(key, caller) == Verdict.ABSENT ? answer.to(call) : call.proceed();
    }

    private @Nullable Object invokeForMany(MethodInvocation call, Object given) throws Throwable {
        List<?> keys = CallKeys.elementsOf(given);
        // To some methods no keys means all rows.
        if (keys.isEmpty()) {
            return call.proceed();
        }
        List<@Nullable Object> bound = new ArrayList<>(keys.size());
        for (Object element : keys) {
            bound.add(reader.keyOf(element, call.getArguments()));
        }
        List<Verdict> verdicts = guard.checkAll(bound, caller);
        List<@Nullable Object> kept = new ArrayList<>();
        for (int index = 0; index < keys.size(); index++) {
            if (verdicts.get(index) != Verdict.ABSENT) {
                kept.add(keys.get(index));
            }
        }
        if (kept.isEmpty()) {
            return answer.to(call);
        }
        if (shortened != null && kept.size() < keys.size() && call instanceof ProxyMethodInvocation proxied) {
            Object copy = copyLike(given, kept);
            if (shortened.type().toClass().isInstance(copy)) {
                // A clone, because the advice outside the guard may still read the caller's arguments.
                Object[] arguments = call.getArguments().clone();
                arguments[shortened.index()] = copy;
                return proxied.invocableClone(arguments).proceed();
            }
        }
        return call.proceed();
    }

    private static Object copyLike(Object given, List<@Nullable Object> kept) {
        if (given instanceof SortedSet<?>) {
            // Its comparator decides what it contains, which a copy would lose.
            return given;
        }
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
