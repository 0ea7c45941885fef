import "./sliders/numbers.js";
import "./sliders/models.js";
import "./sliders/chart.js";
import "./sliders/widget.js";
