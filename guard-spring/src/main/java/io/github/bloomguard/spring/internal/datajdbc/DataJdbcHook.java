package io.github.bloomguard.spring.internal.datajdbc;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.GuardedDatabase;
import io.github.bloomguard.jdbc.internal.writes.ApplicationFeed;
import io.github.bloomguard.jdbc.internal.writes.Writer;
import io.github.bloomguard.spring.internal.plan.LooseNames;
import io.github.bloomguard.spring.internal.plan.Problems;
import io.github.bloomguard.spring.internal.pool.DataSources;
import io.github.bloomguard.spring.internal.writes.ApplicationHooks;
import io.github.bloomguard.spring.internal.writes.TransactionEnd;
import io.github.bloomguard.spring.internal.writes.WriteHook;
import io.github.bloomguard.spring.internal.writes.WrittenRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.data.jdbc.core.convert.DataAccessStrategy;
import org.springframework.data.jdbc.core.convert.Identifier;
import org.springframework.data.jdbc.core.convert.InsertSubject;
import org.springframework.data.jdbc.core.convert.JdbcConverter;
import org.springframework.data.jdbc.repository.support.JdbcRepositoryFactoryBean;
import org.springframework.data.relational.core.conversion.IdValueSource;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Reports what Spring Data JDBC saves. Its {@link DataAccessStrategy} is given each row of an aggregate in turn. */
public final class DataJdbcHook implements WriteHook, BeanPostProcessor {
    private static final Set<String> WRITES = Set.of("insert", "update", "updateWithVersion", "upsert");

    private final ListableBeanFactory beans;
    private final ApplicationHooks hooks;
    private final MethodInterceptor advice = this::intercept;
    private volatile List<JdbcConverter> converters = List.of();

    public DataJdbcHook(ListableBeanFactory beans, ApplicationHooks hooks) {
        this.beans = beans;
        this.hooks = hooks;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof DataAccessStrategy)) {
            return bean;
        }
        ProxyFactory proxy = new ProxyFactory(bean);
        proxy.addAdvice(advice);
        return proxy.getProxy(bean.getClass().getClassLoader());
    }

    @Override
    public void prepare(Map<ApplicationFeed, GuardedDatabase> feeds, DataSources dataSources, Problems problems) {
        converters = beans.getBeanProvider(JdbcConverter.class).stream().toList();
        beans.getBeansOfType(JdbcRepositoryFactoryBean.class).forEach((name, repository) -> {
            if (converters.isEmpty()
                    || !(strategyOf(repository) instanceof Advised proxy)
                    || proxy.indexOf(advice) < 0) {
                throw new GuardException(
                        "The saves of repository '" + name.replace("&", "") + "' cannot be seen. Make its"
                                + " DataAccessStrategy and JdbcConverter beans of this context, or use database hooks.");
            }
        });
    }

    /** The factory has no getter, and from Spring Data 4 on may hold a template instead. */
    private static @Nullable Object strategyOf(Object repository) {
        DirectFieldAccessor fields = new DirectFieldAccessor(repository);
        for (String field : List.of("jdbcAggregateOperations", "aggregateOperations")) {
            Object template = fields.isReadableProperty(field) ? fields.getPropertyValue(field) : null;
            if (template != null) {
                return ReflectionUtils.invokeMethod(
                        ClassUtils.getMethod(template.getClass(), "getDataAccessStrategy"), template);
            }
        }
        return fields.getPropertyValue("dataAccessStrategy");
    }

    @Override
    public Set<String> namesOf(ApplicationFeed feed) {
        Set<String> names = new HashSet<>();
        for (JdbcConverter converter : converters) {
            for (RelationalPersistentEntity<?> entity :
                    converter.getMappingContext().getPersistentEntities()) {
                if (LooseNames.mayName(
                        entity.getTableName().getReference(), feed.key().table())) {
                    names.add(entity.getName());
                }
            }
        }
        return names;
    }

    private @Nullable Object intercept(MethodInvocation call) throws Throwable {
        if (!WRITES.contains(call.getMethod().getName())) {
            return call.proceed();
        }
        Class<?> type = (Class<?>) Objects.requireNonNull(call.getArguments()[1]);
        List<JdbcConverter> known = converters;
        if (!known.isEmpty() && known.stream().noneMatch(converter -> hooks.concerns(tableOf(converter, type)))) {
            return call.proceed();
        }
        Writer writer = hooks.writers().open();
        try {
            return write(call, type, writer);
        } finally {
            writer.release();
            TransactionEnd.close(writer);
        }
    }

    private @Nullable Object write(MethodInvocation call, Class<?> type, Writer writer) throws Throwable {
        boolean generatesIds = Arrays.asList(call.getArguments()).contains(IdValueSource.GENERATED);
        List<Runnable> later = new ArrayList<>();
        List<ApplicationFeed> waiting = new ArrayList<>();
        List<InsertSubject<?>> subjects = subjectsOf(call);
        List<Object> ids = new ArrayList<>();
        for (JdbcConverter converter : converters) {
            RelationalPersistentEntity<?> entity = converter.getMappingContext().getRequiredPersistentEntity(type);
            for (ApplicationFeed feed : hooks.feedsOn(tableOf(converter, type))) {
                boolean awaitsId = generatesIds
                        && feed.key().columns().stream()
                                .anyMatch(name ->
                                        LooseNames.mayName(entity.getIdColumn().getReference(), name));
                for (int index = 0; index < subjects.size(); index++) {
                    int position = index;
                    WrittenRow row = new AggregateRow(
                                    converter, call.getMethod().getName())
                            .of(
                                    entity,
                                    subjects.get(index),
                                    generatesIds
                                            ? () -> position < ids.size() ? ids.get(position) : WrittenRow.UNKNOWN
                                            : null);
                    if (awaitsId) {
                        later.add(() -> row.report(writer, feed));
                    } else {
                        row.report(writer, feed);
                    }
                }
                if (awaitsId) {
                    writer.hold(feed);
                    waiting.add(feed);
                }
            }
        }
        Object result;
        try {
            result = call.proceed();
        } catch (Throwable failure) {
            // One refused row leaves nothing behind, but part of a batch may stay.
            if (subjects.size() > 1 || !(failure instanceof DataIntegrityViolationException)) {
                waiting.forEach(feed -> writer.missed(feed, "an insert failed before its generated id was known"));
            }
            throw failure;
        }
        for (Object id : result instanceof Object[] several ? several : new @Nullable Object[] {result}) {
            ids.add(id == null ? WrittenRow.UNKNOWN : id);
        }
        later.forEach(Runnable::run);
        return result;
    }

    private static List<InsertSubject<?>> subjectsOf(MethodInvocation call) {
        @Nullable Object[] arguments = call.getArguments();
        if (call.getMethod().getParameterTypes()[0] == List.class && arguments[0] instanceof List<?> batch) {
            return batch.stream()
                    .<InsertSubject<?>>map(InsertSubject.class::cast)
                    .toList();
        }
        Identifier parent =
                arguments.length > 2 && arguments[2] instanceof Identifier given ? given : Identifier.empty();
        return List.of(InsertSubject.describedBy(Objects.requireNonNull(arguments[0]), parent));
    }

    private static String tableOf(JdbcConverter converter, Class<?> type) {
        return converter
                .getMappingContext()
                .getRequiredPersistentEntity(type)
                .getTableName()
                .getReference();
    }
}
