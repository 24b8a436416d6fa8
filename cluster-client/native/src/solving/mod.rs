//! One model's life: its parameters, starts, runs, results and files.
