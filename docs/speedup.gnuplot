# Draws the README's plot from the table of private buffers in performance.md. Run it from the project's root.
table = "< sed -n '/^### Private buffers/,/^A barrier/p' docs/performance.md | grep '^| [0-9]' | tr -d , | tr / '|'"
set datafile separator "|"
set terminal svg size 760,360 font "sans-serif,14" background "white" name "speedup"
set output "docs/speedup.svg"

set title "Speedup over the fastest Open MPI: 2 ranks, private buffers"
set xlabel "block"
set xrange [-0.3:6.3]
set yrange [0:2]
set format y "%g×"
set border 3
set tics nomirror
set grid ytics linetype 1 linecolor "#e4e4e4"
set key bottom center horizontal
set arrow from graph 0, first 1 to graph 1, first 1 nohead dashtype 2 linecolor "#555555"
set label "as fast" at graph 0.99, first 1.12 right textcolor "#555555"

names = "bcast alltoallv allreduce"
colours = "#0072b2 #d55e00 #009e73"
plot for [i=1:3] table using 0:(column(2 * i + 2) / column(2 * i + 1)):xtic(2) \
    with linespoints linewidth 2 pointtype 2 * i + 3 pointsize 0.7 linecolor rgb word(colours, i) title word(names, i)
