"""Rows whose meaning hangs on the words or marks around them. The expectations are model-labelled.

Each text holds a true and a false paper, which differ where it has «true¦false».
"""

import re

import pytest

from paper.papers import paper, verdicts

VERIFIED = ("proved", "conditional")
UNDERSTOOD = [
    r"For square matrices $A$ and $B$ we expand \[ M = (A+B)^2 = A^2 + «AB + BA¦2AB» + B^2. \]",
    r"All logarithms are to base 2. The entropy of a fair coin is \[ w_0 = -\tfrac12\log\tfrac12 - "
    r"\tfrac12\log\tfrac12 = «1¦\ln 2». \]",
    r"Let $X \sim \mathrm{Exp}(\lambda)$, where $\lambda$ is the mean. Then \[ w_0 = \mathbb{E}[X] = "
    r"«\lambda¦1/\lambda». \]",
    r"Let $X \sim \mathcal{N}(\mu, \tau)$, where $\tau$ is the precision. Then \[ w_0 = \operatorname{Var}(X) = "
    r"«1/\tau¦\tau». \]",
    r"Let $X\sim \mathrm{Gamma}(k,\theta)$ with shape $k$ and scale $\theta$. Then \[ w_0 = \mathbb{E}X = "
    r"«k\theta¦k/\theta». \]",
    r"For the $d\times d$ covariance $\Sigma$, \[ w_0 = |2\pi\Sigma| = «(2\pi)^d¦2\pi» |\Sigma|. \]",
    r"We measure entropy in bits. For a uniform source on four symbols, \[ H = \log 4 = «2¦2\ln 2». \]",
    r"With $\log = \log_2$, the capacity is \[ C = \tfrac12\log(1+3) = «1¦\ln 2». \]",
    r"Let $X \sim \mathcal{N}(0, 2)$, a normal with standard deviation $2$. Then \[ v = \mathbb{E}[X^2] = «4¦2». \]",
    r"Let $G \sim \mathrm{Gamma}(a, b)$ in the shape--scale parametrisation. Then \[ m = \mathbb{E}[G] = «ab¦a/b». \]",
    r"\[ w = |x| = \begin{cases} x & x > 0 \\ -x & \text{«otherwise.¦if $x$ is an integer»} \end{cases} \]",
    r"\[ y = x^3 \] \[ w = dy/dx = «3x^2¦x^2» \]",
]
NOT_MISREAD = [
    r"Let $P$ and $Q$ be two transition kernels on a finite state space, viewed as stochastic matrices. Then \[ w_0 = "
    r"(P-Q)(P+Q) = P^2 «+ PQ - QP¦» - Q^2. \]",
    r"Let $\Sigma$ and $\Lambda$ be covariance matrices. Then \[ \zeta = (\Sigma^{-1} + \Lambda^{-1})^{-1} = "
    r"«\Sigma(\Sigma+\Lambda)^{-1}\Lambda¦\Sigma\Lambda(\Sigma+\Lambda)^{-1}». \]",
    r"The characteristic function takes a complex value $z \in \mathbb{C}$, and \[ w_0 = |z|^2 = «z\bar{z}¦z^2». \]",
    r"Let $\sigma$ denote the sigmoid activation. The pre-activation gives \[ w_0 = \sigma(a + b) «= \sigma(b + a)¦= "
    r"\sigma a + \sigma b». \]",
    r"Throughout, $\log$ denotes the base-2 logarithm. Hence \[ w_0 = \frac{d}{dp}\, p\log p = \log p + «\log e¦1». \]",
    r"For the joint density $p(x,y)$ of two consecutive states, \[ w_0 = p(x,y) - p(y,x) = «-(p(y,x) - p(x,y))¦0». \]",
    r"The loss $L$ depends on the weight $w$. Then \[ w_0 = \frac{\partial}{\partial w}\Big(L + \frac{\lambda}{2} "
    r"w^2\Big) = «\frac{\partial L}{\partial w} + ¦»\lambda w. \]",
    r"The mean $\mu$ is a function of $\theta$, so that \[ w_0 = \frac{d}{d\theta}(\theta\mu) = \mu «+ "
    r"\theta\frac{d\mu}{d\theta}¦». \]",
    r"Let $N$ be a random number of claims, each of size $X$. Then \[ w_0 = \mathbb{E}[N X] = «\mathbb{E}[X "
    r"N]¦N\,\mathbb{E}[X]». \]",
    r"The discriminator objective is \[ w_0 = \mathbb{E}_{x\sim p}[f(x)] - \mathbb{E}_{x\sim q}[f(x) «¦+ 1»] = "
    r"\mathbb{E}_{x\sim p}[f(x) - 1] - \mathbb{E}_{x\sim q}[f(x) - 1]. \]",
    r"Let $x^k$ denote the $k$-th iterate. Then \[ w_0 = x^{k+1} - x^k = «-(x^k - x^{k+1})¦x^k(x-1)». \]",
    r"By symmetry, \[ Z \overset{d}{=} -Z. \] Hence \[ w_0 = «\mathbb{E}[Z]¦Z» = 0. \]",
    r"Over $\mathbb{F}_2$, the code bits satisfy \[ w_0 = (x+y)^2 = «x^2+y^2¦x^2 + xy + y^2». \]",
    r"Here $H$ is the Hessian and $P$ is the preconditioner. One step multiplies the error by \[ M = (I - \eta P H)^2 "
    r"= I - 2\eta PH + \eta^2 «PHPH¦P^2H^2». \]",
    r"Let $A, B \in \mathbb{S}^n_{++}$. Then \[ M = (AB)^{-1} = «B^{-1}A^{-1}¦A^{-1}B^{-1}». \]",
    r"Let $A, B \succ 0$. Then \[ M = A B A^{-1} = «(AB)A^{-1}¦B». \]",
    r"The residual $r$ has derivative $\partial r/\partial\theta = J$. Hence \[ g = "
    r"\frac{\partial}{\partial\theta}\big(r^2 + \theta^2\big) = «2 r J + ¦»2\theta. \]",
    r"The rate $\lambda$ is time-dependent, and the cumulative hazard is \[ \Lambda = \int_0^T \lambda\,dt = "
    r"«\int_0^T \lambda \, ds¦\lambda T». \]",
    r"Up to an additive constant, \[ \ell = -\tfrac12 (y - \mu)^2. \] At the mode we therefore have \[ d = \ell + "
    r"\tfrac12(y-\mu)^2 = «\ell + \tfrac12(\mu-y)^2¦0». \]",
    r"The free energy is \[ F = U - T S \] up to terms that do not depend on $q$. So \[ d = F - U = «-(U - F)¦-TS». \]",
    r"With probability at least $1-\delta$, \[ \hat{R} \le R + \epsilon. \] Consequently, always, \[ w = \hat{R} - R "
    r"«= -(R - \hat R)¦\le \epsilon». \]",
    r"To first order, \[ f = f_0 + g h. \] The exact remainder is \[ r = f - f_0 - g h = «f - (f_0 + gh)¦0». \]",
    r"It is tempting, but wrong, to write \[ v = a + b. \] In fact \[ w = v - a = «-(a - v)¦b». \]",
    r"Let $\tau$ be a stopping time. By Wald's identity, \[ m = \mathbb{E}\Big[\sum_{i=1}^{\tau} \mu\Big] = "
    r"\mu\,«\mathbb{E}[\tau]¦\tau». \]",
    r"The reward $r$ is stochastic and the action $A$ is drawn from the policy. Then \[ J = \mathbb{E}[r A] = "
    r"«\mathbb{E}[A r]¦r\,\mathbb{E}[A]». \]",
    r"Denote by $h^l$ the activations of layer $l$. The residual is \[ r = h^{l+1} - h^l = «-h^l + h^{l+1}¦h^l(h - "
    r"1)». \]",
    r"Player $i$ receives reward $r^i$, and \[ R = r^1 + r^2 = «r^2 + r^1¦r(1 + r)». \]",
    r"The Fourier coefficient is $c = a + ib$, so that \[ E = |a + ib|^2 = «a^2 + b^2¦(a + ib)^2». \]",
    r"The binary entropy $h$ satisfies \[ g = h(1-p) + h \left(\tfrac12\right) = «h(\tfrac12) + h(1-p)¦\tfrac32 h - "
    r"hp». \]",
    r"The order statistics $X_{(1)}$ and $X_{(n)}$ give the range \[ R = X_{(n)} - X_{(1)} = «-(X_{(1)} - "
    r"X_{(n)})¦X_n - X_1». \]",
    r"We ask whether \[ s \overset{?}{=} a + b. \] Regardless, \[ d = s - a = «-a + s¦b». \]",
    r"The error probability satisfies \[ P_e \doteq e^{-nE} \] to first order in the exponent. Then \[ w = P_e e^{nE} "
    r"= «e^{nE} P_e¦1». \]",
    r"\[ a = b + \text{const} \] \[ c = b + \text{const} \] \[ w = a - c = «a-c¦0» \]",
    r"\[ a = b + const \] \[ c = b + const \] \[ w = a - c = «a-c¦0» \]",
    r"\[ a + \text{const} = b + \text{const} \] \[ w = a - b = «a-b¦0» \]",
    r"\[ a = b + C \] where $C$ is a constant. Likewise \[ c = b + C \] \[ w = a - c = «a-c¦0» \]",
    r"Here $K$ denotes a constant that may change from line to line. \[ a = K n \] \[ c = K n \] \[ w = a - c = "
    r"«a-c¦0» \]",
    r"\[ w = \Theta(n) - \Theta(n) = «\Theta(n)¦0» \]",
    r"\[ w = \tilde\Omega(n) - \tilde\Omega(n) = «\omega(1)¦0» \]",
    r"\[ w = x + x = «6x¦2x» \text{ by } 3 \]",
    r"\[ w = x + x = «6x¦2x» \text{ by 3} \]",
    r"\[ w = x + x = «2y¦2x» \text{ with } «y¦x» \text{ replaced by } «x¦y» \]",
    r"\[ w = \partial y/\partial x = «\frac{\partial y}{\partial x}¦y/x» \]",
    r"\[ w = \partial_x (a b) = «\partial_x (b a)¦a \partial_x b» \]",
]


def last_verdicts(folder, text):
    return [verdicts(paper(folder, re.sub("«(.*?)¦(.*?)»", choice, text)))[-1] for choice in (r"\1", r"\2")]


@pytest.mark.parametrize("text", UNDERSTOOD)
def test_only_the_true_row_is_verified(tmp_path, text):
    assert [verdict in VERIFIED for verdict in last_verdicts(tmp_path, text)] == [True, False]


@pytest.mark.parametrize("text", NOT_MISREAD)
def test_neither_row_gets_a_wrong_verdict(tmp_path, text):
    true, false = last_verdicts(tmp_path, text)
    assert true != "refuted"
    assert false not in VERIFIED
