package io.github.bloomguard.spring.internal.bootstrap;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.internal.aspect.GuardAdvisor;
import io.github.bloomguard.spring.internal.bootstrap.BloomGuardProperties.WarmUp;
import java.util.Map;
import org.springframework.beans.factory.BeanNameAware;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.SmartLifecycle;

/**
 * Starts and stops the guards. The first lifecycle phase comes after every singleton, so after migrations and
 * Hibernate's schema generation, and before the web server opens its port. It is also the last to stop.
 */
public final class GuardLifecycle implements SmartLifecycle, DisposableBean, BeanNameAware {
    private final BloomGuardProperties properties;
    private final GuardAdvisor advisor;
    private final RunningGuards running;
    private final GuardBootstrap bootstrap;
    private String beanName = "";
    private volatile boolean started;

    public GuardLifecycle(
            ConfigurableListableBeanFactory beans,
            BloomGuardProperties properties,
            GuardAdvisor advisor,
            RunningGuards running) {
        this.properties = properties;
        this.advisor = advisor;
        this.running = running;
        this.bootstrap =
                new GuardBootstrap(beans, properties, advisor, name -> beans.registerDependentBean(name, beanName));
    }

    @Override
    public void start() {
        try {
            Map<String, RunningGuard> guards = properties.allOff() ? Map.of() : bootstrap.open();
            running.started(guards);
            for (RunningGuard guard : guards.values()) {
                if (guard.chosen().warmUp() == WarmUp.BLOCKING) {
                    guard.guard().awaitWarmUp();
                }
            }
            started = true;
        } catch (InterruptedException e) {
            stop();
            Thread.currentThread().interrupt();
            throw new GuardException("Start-up was interrupted while the guards were warming up.");
        } finally {
            if (!started) {
                stop();
            }
        }
    }

    @Override
    public void stop() {
        started = false;
        advisor.publish(Map.of());
        running.stopped();
        bootstrap.close();
    }

    @Override
    public void destroy() {
        stop();
    }

    @Override
    public boolean isRunning() {
        return started;
    }

    @Override
    public int getPhase() {
        return Integer.MIN_VALUE;
    }

    @Override
    public void setBeanName(String name) {
        beanName = name;
    }
}
