package io.github.bloomguard.jdbc.internal.mysql;

import java.util.BitSet;
import java.util.List;

/** Merges the weights that {@code lower} and {@code upper} turn into one another. */
final class CaseClasses {

    /*
     * A stored key changes case by its column's rules, which have been read. Where a character and its partner have as many
     * weights, these are merged in pairs, so the change leaves the form alone. Where they do not (an iota subscript has no
     * weight, but its capital has), a lookup that could equal the result goes through.
     *
     * MySQL changes case in place, and drops the rest of a text at a letter whose partner has more bytes, such as 'ɐ'. So a
     * form ends before such a letter.
     *
     * A lookup changes case by its connection's rules, which may be those of any version of Unicode, or Turkish. So a
     * character is modelled only if all partners that it could have share its form.
     */

    private final Weights weights;
    private final char[] classes = new char[Weights.CODES];
    private final BitSet doubtful = new BitSet();

    private CaseClasses(Weights weights) {
        this.weights = weights;
        for (int unit = 0; unit < classes.length; unit++) {
            classes[unit] = (char) unit;
        }
    }

    /** Returns weights under which texts share a form if they are equal as they are, in lower case or in upper case. */
    static Weights blind(Weights exact, List<Letter> letters) {
        return new CaseClasses(exact).blind(letters);
    }

    private Weights blind(List<Letter> letters) {
        StringBuilder unmatched = new StringBuilder();
        StringBuilder dropped = new StringBuilder();
        for (Letter letter : letters) {
            if (letter.isStorable()) {
                unmatched.append(merge(letter.code(), letter.upper())).append(merge(letter.code(), letter.lower()));
                if (letter.upper().isEmpty() || letter.lower().isEmpty()) {
                    dropped.append(weights.ofCharacter(letter.code()));
                }
            }
        }
        merge('i', "İ");
        merge('I', "ı");
        BitSet ends = new BitSet();
        dropped.chars().forEach(unit -> ends.set(classOf(unit)));
        // A class is named after its lowest weight, so going down leaves those that are still to be read as they are.
        for (int unit = classes.length - 1; unit >= 0; unit--) {
            char merged = classOf(unit);
            classes[unit] = ends.get(merged) ? Weights.END : merged;
        }
        unmatched.chars().forEach(unit -> doubtful.set(classes[unit]));
        return weights.coarsened(classes, this::isModelled);
    }

    /** Returns the partner's weights if they could not be merged with the character's. */
    private String merge(char code, String partner) {
        if (partner.length() == 1 && partner.charAt(0) == code) {
            return "";
        }
        String from = weights.ofCharacter(code);
        StringBuilder to = new StringBuilder();
        partner.chars().forEach(each -> to.append(weights.ofCharacter(each)));
        if (from.length() != to.length()) {
            return to.toString();
        }
        for (int unit = 0; unit < from.length(); unit++) {
            char one = classOf(from.charAt(unit));
            char other = classOf(to.charAt(unit));
            classes[Math.max(one, other)] = (char) Math.min(one, other);
        }
        return "";
    }

    private char classOf(int unit) {
        int root = unit;
        while (classes[root] != root) {
            root = classes[root];
        }
        return (char) root;
    }

    private boolean isModelled(int code) {
        String form = formOf(code);
        for (int unit = 0; unit < form.length(); unit++) {
            if (doubtful.get(form.charAt(unit))) {
                return false;
            }
        }
        int upper = Character.toUpperCase(code);
        int lower = Character.toLowerCase(code);
        return upper == lower
                ? !mayGainAPartner(code)
                : formOf(upper).equals(form) && formOf(lower).equals(form);
    }

    /** The server may know a newer Unicode than the JVM. Unicode has ruled out a simple upper case for 'ß'. */
    private static boolean mayGainAPartner(int code) {
        int type = Character.getType(code);
        return type == Character.UNASSIGNED || (type == Character.LOWERCASE_LETTER && code != 'ß');
    }

    private String formOf(int code) {
        char[] form = weights.ofCharacter(code).toCharArray();
        for (int unit = 0; unit < form.length; unit++) {
            form[unit] = classes[form[unit]];
        }
        return new String(form);
    }
}
