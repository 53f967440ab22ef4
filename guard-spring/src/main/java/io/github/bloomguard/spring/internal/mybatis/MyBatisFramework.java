package io.github.bloomguard.spring.internal.mybatis;

import io.github.bloomguard.spring.internal.plan.Declaration;
import io.github.bloomguard.spring.internal.plan.Framework;
import io.github.bloomguard.spring.internal.plan.Key;
import io.github.bloomguard.spring.internal.plan.QueryDescription;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactory;
import org.jspecify.annotations.Nullable;
import org.mybatis.spring.SqlSessionHolder;
import org.mybatis.spring.support.SqlSessionDaoSupport;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Describes a MyBatis mapper's methods to the aspect, and tells when the calling thread has MyBatis work pending. */
public final class MyBatisFramework implements Framework {
    /** The methods that a plug-in can intercept without seeing a query. */
    private static final Set<String> WRITING = Set.of("update", "batch", "flushStatements", "commit", "rollback");

    /** It changes a query only while a page is pending on the thread. */
    private static final String PAGE_HELPER = "com.github.pagehelper.PageInterceptor";

    private final ListableBeanFactory beans;
    private final FixedStatements fixed;

    public MyBatisFramework(ListableBeanFactory beans) {
        this.beans = beans;
        this.fixed = new FixedStatements(this::configurations);
    }

    private List<Configuration> configurations() {
        return beans.getBeanProvider(SqlSessionFactory.class).stream()
                .map(SqlSessionFactory::getConfiguration)
                .toList();
    }

    @Override
    public @Nullable QueryDescription describe(String beanName, Object target, Declaration declaration) {
        String factory = BeanFactory.FACTORY_BEAN_PREFIX + beanName;
        return beans.containsBean(factory) && beans.getBean(factory) instanceof SqlSessionDaoSupport mapper
                ? QueryDescription.written(
                        dataSourceOf(mapper.getSqlSession().getConfiguration()),
                        List.of(),
                        QueryDescription.Source.STATEMENT,
                        null)
                : null;
    }

    @Override
    public @Nullable String obstacle(Predicate<@Nullable DataSource> reaches, @Nullable Key key) {
        if (key == null) {
            return null;
        }
        for (Configuration configuration : configurations()) {
            if (!reaches.test(dataSourceOf(configuration))) {
                continue;
            }
            for (Interceptor plugIn : configuration.getInterceptors()) {
                if (seesQueries(plugIn)) {
                    return "the MyBatis plug-in " + plugIn.getClass().getName() + " may change its statements";
                }
            }
            if (key.parts().stream()
                    .anyMatch(part -> FixedStatements.hasCustomHandler(configuration, part.keyType()))) {
                return "MyBatis has a type handler of the application's for the type of its key";
            }
        }
        return null;
    }

    @Override
    public @Nullable String obstacleIn(String sql) {
        boolean fromMyBatis = StackWalker.getInstance()
                .walk(frames ->
                        frames.anyMatch(frame -> frame.getClassName().startsWith("org.apache.ibatis.executor.")));
        return fromMyBatis && !fixed.contains(sql)
                ? "it sent a MyBatis statement that is dynamic, flushes a cache or has a type handler of the application's"
                : null;
    }

    /** A session is bound once it has run something, and may then hold a batch or remember a result. */
    @Override
    public @Nullable BoundSession inspect(Object key, Object resource) {
        return resource instanceof SqlSessionHolder ? BoundSession.HOLDS_WORK : null;
    }

    @Override
    public @Nullable BooleanSupplier pendingOnThread() {
        String type = "com.github.pagehelper.page.PageMethod";
        if (!ClassUtils.isPresent(type, null)) {
            return null;
        }
        Method pendingPage = ClassUtils.getMethod(ClassUtils.resolveClassName(type, null), "getLocalPage");
        return () -> ReflectionUtils.invokeMethod(pendingPage, null) != null;
    }

    private static @Nullable DataSource dataSourceOf(Configuration configuration) {
        return configuration.getEnvironment() == null
                ? null
                : configuration.getEnvironment().getDataSource();
    }

    private static boolean seesQueries(Interceptor plugIn) {
        Intercepts intercepts = plugIn.getClass().getAnnotation(Intercepts.class);
        return !plugIn.getClass().getName().equals(PAGE_HELPER)
                && (intercepts == null
                        || !Arrays.stream(intercepts.value()).allMatch(each -> WRITING.contains(each.method())));
    }
}
