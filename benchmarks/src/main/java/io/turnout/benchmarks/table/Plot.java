package io.turnout.benchmarks.table;

import io.turnout.benchmarks.Chart;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.knowm.xchart.VectorGraphicsEncoder;
import org.knowm.xchart.VectorGraphicsEncoder.VectorGraphicsFormat;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.XYStyler;

/** One chart's points, drawn with no background and in colours that read on a light page and on a dark one. */
final class Plot {
    private static final Color CLEAR = new Color(0, 0, 0, 0);
    private static final Color TEXT = new Color(0x767F8A);
    private static final Color GRID = new Color(0x76, 0x7F, 0x8A, 60);
    private static final Map<String, Color> COLOURS = Map.of(
            "Turnout", new Color(0x2F81F7),
            "RabbitMQ", new Color(0xE8710A),
            "NATS", new Color(0x2EA043),
            "Artemis", new Color(0xA371F7),
            "ActiveMQ", new Color(0xE5484D),
            "Qpid", new Color(0xB08800));

    private final Chart kind;
    private final Map<String, Map<Double, Double>> series = new LinkedHashMap<>();

    Plot(Chart kind) {
        this.kind = kind;
    }

    void add(String contestant, double x, Figure figure) {
        if (figure instanceof Figure.Score score && score.value() > 0) {
            series.computeIfAbsent(contestant, name -> new TreeMap<>()).put(x, score.value());
        }
    }

    boolean isEmpty() {
        return series.isEmpty();
    }

    /** The values of x stand evenly apart, as one of them may be 0; y is logarithmic. */
    void write(Path file) throws IOException {
        List<Double> xs = series.values().stream()
                .flatMap(points -> points.keySet().stream())
                .distinct()
                .sorted()
                .toList();
        XYChart chart = new XYChart(800, 400);
        chart.setTitle(kind.title);
        chart.setXAxisTitle(kind.xTitle);
        chart.setYAxisTitle(kind.yTitle);
        style(chart.getStyler());
        spanWholeDecades(chart.getStyler());
        chart.getStyler()
                .setxAxisTickLabelsFormattingFunction(
                        at -> at % 1 == 0 && at >= 0 && at < xs.size() ? kind.label(xs.get(at.intValue())) : " ");
        series.forEach((name, points) -> {
            XYSeries line = chart.addSeries(
                    name, points.keySet().stream().map(xs::indexOf).toList(), List.copyOf(points.values()));
            Color colour = COLOURS.getOrDefault(name.split(" ", 2)[0], TEXT);
            float[] dashes = name.endsWith("--memory") ? new float[] {6, 4} : null;
            line.setMarkerColor(colour).setLineColor(colour);
            line.setLineStyle(new BasicStroke(2, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, dashes, 0));
        });
        VectorGraphicsEncoder.saveVectorGraphic(chart, file.toString(), VectorGraphicsFormat.SVG);
    }

    private void spanWholeDecades(XYStyler style) {
        DoubleSummaryStatistics powers = series.values().stream()
                .flatMap(points -> points.values().stream())
                .mapToDouble(Math::log10)
                .summaryStatistics();
        style.setYAxisMin(Math.pow(10, Math.floor(powers.getMin())));
        style.setYAxisMax(Math.pow(10, Math.floor(powers.getMax()) + 1));
    }

    private static void style(XYStyler style) {
        Font font = new Font(Font.SANS_SERIF, Font.PLAIN, 13);
        style.setChartBackgroundColor(CLEAR).setPlotBackgroundColor(CLEAR).setPlotBorderVisible(false);
        style.setLegendBackgroundColor(CLEAR).setLegendBorderColor(CLEAR).setLegendFont(font);
        style.setChartFontColor(TEXT).setChartTitleFont(font.deriveFont(Font.BOLD, 15f));
        style.setAxisTickLabelsColor(TEXT).setAxisTickLabelsFont(font).setAxisTitleFont(font);
        style.setAxisTicksMarksVisible(false).setAxisTicksLineVisible(false);
        style.setPlotGridLinesColor(GRID).setPlotGridLinesStroke(new BasicStroke(1));
        style.setPlotGridVerticalLinesVisible(false);
        // With a formatting function in place of this pattern, XChart would label the axis as if it were linear.
        style.setYAxisLogarithmic(true).setYAxisDecimalPattern("#,##0").setLocale(Locale.ROOT);
    }
}
