package io.github.bloomguard.spring.mapping;

import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.springframework.data.repository.query.Parameter;
import org.springframework.data.repository.query.QueryMethod;

/**
 * Tells whether JPQL uses a parameter only to compare it with an attribute of some name. Only then is Hibernate sure to
 * bind it as that attribute: inside a function, it takes the function's type.
 *
 * @param marker a pattern for the parameter's place in the text
 */
record JpqlParameter(String text, String marker) implements Predicate<String> {

    static Predicate<String> of(String text, QueryMethod query, int index) {
        int position = 0;
        for (Parameter parameter : query.getParameters().getBindableParameters()) {
            position++;
            if (parameter.getIndex() == index) {
                String named = parameter
                        .getName()
                        .map(name -> "|:" + Pattern.quote(name))
                        .orElse("");
                return new JpqlParameter(text, "(?:\\?" + position + named + ")\\b");
            }
        }
        return attribute -> false;
    }

    @Override
    public boolean test(String attribute) {
        String path = "(?<![\\w.])(?:\\w+\\.)*" + Pattern.quote(attribute) + "(?![\\w.])";
        long compared = count(path + "\\s*(?:=|(?i:in)\\s*\\(?)\\s*" + marker + "|" + marker + "\\s*=\\s*" + path);
        return !attribute.isEmpty() && compared > 0 && compared == count(marker);
    }

    private long count(String pattern) {
        return Pattern.compile(pattern).matcher(text).results().count();
    }
}
