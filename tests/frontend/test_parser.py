from fractions import Fraction
from operator import add, mul, neg, sub, truediv

import pytest

from colt_verify.errors import InputError
from colt_verify.formulas.extent import MAX_DEPTH
from colt_verify.formulas.parser import (
    parse_assumption,
    parse_boolean,
    parse_claim,
    parse_definition,
    parse_name,
    parse_term,
    refuse_mixed_spellings,
)
from colt_verify.formulas.printer import show
from colt_verify.formulas.syntax import Number, variables


def rows(table):
    return [tuple(cell.strip() for cell in line.split(" ⟶ ")) for line in table.strip().splitlines()]


TERMS = r"""
-x^2^y*3 ⟶ -x^(2^y)*3
2**-x*y ⟶ 2^(-x)*y
log(x) + lg(x) + log10(x) + log_2(x) + log_10(x) ⟶ ln(x) + log2(x) + ln(x)/ln(10) + log2(x) + ln(x)/ln(10)
ln(x)^2 ⟶ (ln(x))^2
S*N*E*I*gamma*beta*lambda ⟶ S*N*E*I*gamma*beta*lambda
2m + 2eps + 3(x + 1)(x - 1) ⟶ 2*m + 2*eps + 3*(x + 1)*(x - 1)
H(1 - eps)^m + h(1 - h) ⟶ H*(1 - eps)^m + h*(1 - h)
\sum_{i=0}^d \binom{m}{i} ⟶ sum(binomial(m, i), i, 0, d)
\sum\limits^{n}_{t=1} \frac1t - \ln n ⟶ sum(1/t, t, 1, n) - ln(n)
\sum_{0 \le i \le d} {m \choose i} p^i ⟶ sum(binomial(m, i)*p^i, i, 0, d)
\prod_{i=1}^n \frac{i}{n} ⟶ prod(i/n, i, 1, n)
\prod_{i=1}^{n} \left(1 - \frac{1}{i}\right) ⟶ prod(1 - 1/i, i, 1, n)
\left(\frac{em}{d}\right)^d ⟶ (e*m/d)^d
|\mathcal{H}|(1-\epsilon)^m ⟶ H*(1 - epsilon)^m
\ln\left|\mathcal H\right| + \ln \lvert{\cal C}\rvert - |{\mathcal F}| ⟶ ln(H) + ln(C) - F
\frac{2}{\varepsilon}\ln\frac{2}{\delta} ⟶ 2/epsilon*ln(2/delta)
d \ln m + 1 ⟶ d*ln(m) + 1
m(1-\epsilon) ⟶ m*(1 - epsilon)
\ln 2 \cdot m ⟶ ln(2)*m
\log_2(m) + 1 ⟶ log2(m) + 1
\log_2m + \log_{b} m + \log_e m ⟶ log2(m) + ln(m)/ln(b) + ln(m)
\log m \ln\ln m ⟶ ln(m)*ln(ln(m))
\ln^2 x + \ln x^2 + \ln n! + \log_2^2(x) ⟶ ln(x)^2 + ln(x^2) + ln(factorial(n)) + log2(x)^2
e^{-2mt^2} + \mathrm{e}^x ⟶ e^(-2*m*t^2) + e^x
M + m + \gamma ⟶ M + m + gamma
2\left(\frac{2em}{d}\right)^d 2^{-\epsilon m/2} ⟶ 2*(2*e*m/d)^d*2^(-epsilon*m/2)
p^k(1-p)^{n-k} + p^kq + n2^{n} ⟶ p^k*(1 - p)^(n - k) + p^k*q + n*2^n
\lceil x \rceil + \left\lfloor x \right\rfloor + \Big\lceil y \Big\rceil ⟶ ceil(x) + floor(x) + ceil(y)
\frac12 + \dfrac ab + {a \over b} + \sqrt2\pi + \sqrt[3]{x} ⟶ 1/2 + a/b + a/b + sqrt(2)*pi + x^(1/3)
2\frac{1}{n} + \tfrac{1}{2}(a + b) ⟶ 2*(1/n) + 1/2*(a + b)
\max\{a, b\} + \min\left(1, x\right) + \exp\left[-x\right] ⟶ max(a, b) + min(1, x) + exp(-x)
|x - |y|| + |a||b| + 2|x| + |H| ⟶ abs(x - abs(y)) + abs(a)*abs(b) + 2*abs(x) + abs(H)
\bigl| 2|x| - 1 \bigr| ⟶ abs(2*abs(x) - 1)
x_1 + x_{12} + p_{\min} + m_{\mathcal{H}} + \eta_t^2 ⟶ x_1 + x_12 + p_min + m_H + eta_t^2
\hat{p}_1 + \hat{p_1} + x' + w^* + \bar x ⟶ p_1_hat + p_1_hat + x_prime + w_star + x_bar
2\,\mathrm{OPT} + {(a+b)}^2 ⟶ 2*OPT + (a + b)^2
\ln(1/delta) + exp(eps) ⟶ ln(1/delta) + exp(eps)
2·exp(−2mε²) + x⁻¹ + 2ⁿ ⟶ 2*exp(-2*m*epsilon^2) + x^(-1) + 2^n
√n + √(2πn) + ⌈log₂ n⌉ + ½x₁ ⟶ sqrt(n) + sqrt(2*pi*n) + ceil(log2(n)) + 1/2*x_1
|ℋ| + 𝑒𝑚 + ϵ + µ + ℓ ⟶ H + e*m + epsilon + mu + ell
\sum_{t \in [T]} \frac1t + [1 - x]_+ + (y)_{+}^2 ⟶ sum(1/t, t, 1, T) + max(1 - x, 0) + max(y, 0)^2
{\rm e}^x + E_{\rm in} + \textsc{opt} + x_1x_2 + L^* - L_* ⟶ e^x + E_in + opt + x_1*x_2 + L_star - L_ast
\abs{x} + \ceil{y} + \left. a \middle/ b \right. + 10{,}000 ⟶ abs(x) + ceil(y) + a/b + 10000
e⁻ᵋᵐ + e^{(x)} + (1+x)^{(1+x)} + m[1 + x] ⟶ e^(-epsilon*m) + e^x + (1 + x)^(1 + x) + m*(1 + x)
max(a, b, c) + if(a < b, c, d) ⟶ max((a), (b), c) + if((a < b), (c), d)
∑_{i=1}^n i + Σ_{j=1}^n j ⟶ sum(i, i, 1, n) + sum(j, j, 1, n)
"""

CLAIMS = r"""
$0<\epsilon<1$ ⟶ 0 < epsilon and epsilon < 1
-x \leq 1. ⟶ -x <= 1
\[ a \geqslant b, \] ⟶ a >= b
\begin{align*} a &\le b \\ &= c \label{eq:1} \end{align*} ⟶ a <= b == c
\epsilon, \delta \in (0, 1] ⟶ 0 < epsilon <= 1 and 0 < delta <= 1
x in [1, inf) ⟶ 1 <= x
x \ne 0 \land y > 0 \implies \neg x = y ⟶ (x != 0 and y > 0) implies (not x == y)
x > 0 \text{ and } y ≥ 0 ⟶ x > 0 and y >= 0
m, n >= 1, ⟶ m >= 1 and n >= 1
0 < ε, δ ≤ 1/2; ⟶ 0 < epsilon <= 1/2 and 0 < delta <= 1/2
y \in \{-1, +1\} ⟶ y == -1 or y == 1
x, y \in \mathbb{R}_{>0} ⟶ 0 < x and 0 < y
x ∈ ℝ ⟶ true
\eta := 1/\sqrt T ⟶ eta == 1/sqrt(T)
a \stackrel{(i)}{\le} b \overset{\text{Jensen}}{=} c ⟶ a <= b == c
\begin{eqnarray*} a &\le& b \\[2pt] &=& c \end{eqnarray*} ⟶ a <= b == c
x!=0 ⟶ x != 0
\delta = 1e-5 ⟶ delta == 0.00001
"""

# The caret must stand under the first character of the second column.
REFUSED = r"""
1/2m ⟶ m
\epsilon^2/2\sigma ⟶ \sigma
\ln 2m ⟶ m
\ln N/\eta ⟶ /\eta
\ln(1+x)^2 ⟶ ^2
\log^{-1} x ⟶ ^{-1}
\log^{(2)} x ⟶ ^{(2)}
\frac{a}{b}^2 ⟶ ^2
2\frac{1}{2} ⟶ \frac
{a+b}^2 ⟶ {a+b}
{(a)+(b)}^2 ⟶ {(a)
\pi^23 ⟶ 23
\pi_12 ⟶ _12
x_{t+1} ⟶ _{t+1}
x^{2}^{3} ⟶ ^{3}
e^2x ⟶ x
e^-2 m ⟶ m
H(p) ⟶ H
H(1/2 - g) ⟶ H
1 + ln2 ⟶ ln2
sin(x + 1) ⟶ sin
\sin x ⟶ \sin
\Gamma(n + 1) ⟶ \Gamma
O(n + 1) ⟶ O
2mt^2 ⟶ mt
x mod 2 ⟶ mod
(em/d)^d·m ⟶ em
\alpha + mu ⟶ mu
\alpha + regret ⟶ regret
\alpha*th ⟶ th
\alpha + xln(x) ⟶ xln
\alpha + 2e-1 ⟶ 2e-1
\alpha + x1 ⟶ 1
eps + \epsilon ⟶ eps +
1 000 ⟶ 000
1,5 ⟶ ,5
1.2.3 ⟶ .3
√2m ⟶ m
n!! ⟶ !
|2|x| - 1| ⟶ | - 1|
\mathcal{H} ⟶ \mathcal
|\mathcal{H}| + H ⟶ H
\|w\| ⟶ \|w
\sum_{i=1}^n x_i ⟶ \sum
sum(x_i, i, 1, n) ⟶ sum
\sum_{i=1}^n 1 + i ⟶ \sum
\prod_{i=1}^n i \cdot 2 ⟶ \prod
1/\sum_{i=1}^n i \cdot 2 ⟶ \sum
\sum_i i ⟶ \sum
\sum_{i=1}^{\infty} 2^{-i} ⟶ \infty
sum(1/t^2, t, 1, inf) ⟶ inf
(x + 1] ⟶ ]
x + 1) ⟶ )
(x < 1) + 2 ⟶ (x
min(x) ⟶ min
1e99999 ⟶ 1e
x^- + 1 ⟶ - + 1
w^{(t+1)} ⟶ {(t
w^T x + \pi ⟶ T x
E[X^2 - X] ⟶ E
\phi(x + y) ⟶ \phi
1 + nt² ⟶ nt
\frac{d}{dx} x^2 ⟶ \frac
x + 1 \qquad (3) ⟶ (3)
x + 1   (3.2) ⟶ (3.2)
$a + b$ $c$ ⟶ c
\mathrm{VCdim}(\mathcal{H}) ⟶ \mathrm
__import__('os') ⟶ 'os
"""


@pytest.mark.parametrize(("typed", "meant"), rows(TERMS))
def test_term_is_read_as_printed(typed, meant):
    assert parse_term(typed) == parse_term(meant) == parse_term(show(parse_term(typed)))


@pytest.mark.parametrize(("typed", "meant"), rows(CLAIMS))
def test_claim_is_read_as_printed(typed, meant):
    assert parse_claim(typed) == parse_claim(meant)


@pytest.mark.parametrize(("typed", "place"), rows(REFUSED))
def test_ambiguous_or_broken_input_is_refused_at_its_place(typed, place):
    with pytest.raises(InputError) as error:
        parse_term(typed)
    *_, excerpt, caret = str(error.value).splitlines()
    assert excerpt[caret.index("^") :].startswith(place)


@pytest.mark.parametrize(
    "typed",
    [
        *("", "x +", "x", r"\alpha!=1", "n!=n(n-1)!", "5!=120", "n!= m", "x => 1", "a <= b\nc <= d"),
        *(
            r"n \in \mathbb{N}",
            r"x \in \mathbb{R}_+",
            "1 <= i, j <= n",
            "x(1 - x) >= 0, 0 < x < 1",
            "x < 1 for x",
        ),
    ],
)
def test_what_is_no_claim_is_refused(typed):
    with pytest.raises(InputError, match="column"):
        parse_claim(typed)


def test_commas_join_assumptions_unless_they_could_list_terms():
    assert parse_assumption(r"x > 0,\ m, n \ge 1; 0 < p < 1") == parse_claim(
        "x > 0 and (m >= 1 and n >= 1) and 0 < p < 1"
    )
    assert parse_assumption("m >= d, d >= 1") == parse_claim("m >= d >= 1")
    for text in ("m >= d, n >= 1", "x < 0,5 < y", "x < 1,000", "0 < x, y"):
        with pytest.raises(InputError, match="column"):
            parse_assumption(text)


def test_a_product_may_run_over_a_line_break():
    assert parse_claim("m \\ge \\frac1p\n\\ln q") == parse_claim("m >= 1/p*ln(q)")


def test_a_name_is_the_same_in_every_spelling():
    spellings = [r"\epsilon", r"\varepsilon", "ε", "ϵ", "𝜀", "epsilon", " varepsilon ", r"$\epsilon$"]
    assert set(map(parse_name, spellings)) == {"epsilon"}
    assert {parse_name(name) for name in (r"|\mathcal{H}|", r"\mathcal H", "|ℋ|", "|H|", "H")} == {"H"}
    assert {parse_name(name) for name in (r"\delta_{1}", "δ₁", "δ_1", "delta_1")} == {"delta_1"}
    for text in ("", "2", "e", "ln", "m d", "m+1"):
        with pytest.raises(InputError):
            parse_name(text)


def test_spellings_are_compared_across_formulas():
    refuse_mixed_spellings(["dk <= d*k", "dk < 1", "eps < epsilon"])
    with pytest.raises(InputError, match=r"write e\*m"):
        refuse_mixed_spellings(["2^d <= (em/d)^d", "m >= d"])
    refuse_mixed_spellings([r"\epsilon \le d", "gap > 0"])
    for other in ("m >= dk", "0 < eps"):
        with pytest.raises(InputError, match="column"):
            refuse_mixed_spellings([r"\epsilon \le d + k", other])


def test_decimals_are_shown_as_typed():
    assert show(parse_claim("0.05 + 1/20 + 2.50 + 1e3 < 1e-30")) == "0.05 + 1/20 + 2.5 + 1000 < 1e-30"


def test_boolean_spellings():
    expected = parse_boolean("(x_1 and not e) or x2 implies true")
    for text in ("x_1 & ~e | x2 -> true", "x_1 && !e || x2 => true", r"x_{1} \land \neg e \lor x2 \to \top"):
        assert parse_boolean(text) == expected
    with pytest.raises(InputError, match="expected an operator"):
        parse_boolean("x xor y")


def test_definitions_are_written_out_without_capture():
    known = dict([parse_definition("h(n)", "sum(n/i, i, 1, n)", {})])
    known |= [parse_definition("gap", "h(i) - 1", known)]
    assert show(parse_claim(r"2 gap \ge 0", known)) == "2*(sum(i/i1, i1, 1, i) - 1) >= 0"


def test_definitions_cannot_explode():
    known = dict([parse_definition("f0(x)", "x + x", {})])
    with pytest.raises(InputError, match="parts"):
        for i in range(20):
            known |= [parse_definition(f"f{i + 1}(x)", f"f{i}(f{i}(x))", known)]


@pytest.mark.parametrize("signs", ["+-", "*/"])
def test_a_long_chain_keeps_its_value(signs):
    text = "1" + "".join(f"{signs[i % 3 == 0]}{i % 7 + 1}" for i in range(3000))
    node = parse_term(text)
    assert parse_term(show(node)) == node
    expected = Fraction(1)
    for i in range(3000):
        expected = OPERATIONS[signs[i % 3 == 0]](expected, i % 7 + 1)
    assert value(node) == expected


OPERATIONS = {"+": add, "-": sub, "*": mul, "/": truediv, "neg": neg}


def value(node):
    return node.value if isinstance(node, Number) else OPERATIONS[node.op](*map(value, node.args))


def test_large_boolean_formulas_parse():
    flat = " or ".join(f"(x{i} and not y{i})" for i in range(5000))
    assert len(variables(parse_boolean(flat))) == 10_000


@pytest.mark.parametrize(
    "shape",
    ["({})", "-{}", "2^{}", "ln({})", "min(1, {})", r"\frac{{1}}{{{}}}", r"\ln {}", "|{}|", "1 - ({})"],
)
def test_nesting_is_read_up_to_the_limit_and_refused_past_it(shape):
    def nested(depth):
        before, after = shape.format("@").split("@")
        return before * depth + "x" + after * depth

    node = parse_term(nested(MAX_DEPTH))
    assert parse_term(show(node)) == node
    for depth in (MAX_DEPTH + 1, 10_000):
        with pytest.raises(InputError, match="nested more than"):
            parse_term(nested(depth))


def test_shared_middles_of_chains_count_toward_the_size():
    with pytest.raises(InputError, match="parts"):
        parse_term("if(0 < " * 30 + "x" + " < 1, 0, 1)" * 30)
