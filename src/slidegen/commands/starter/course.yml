# The course's title, and defaults for the header of every lecture.
title: Bayesian statistics
author: Your name
footer: Bayesian statistics
