//! The attributes that need no solve. Their names may be in any case of letters.

use super::problem::{Part, Problem};
use super::terms::Product;

impl Problem {
    pub fn int_attribute(&self, name: &str) -> Option<i32> {
        let count = match name.to_ascii_lowercase().as_str() {
            "objsense" => return Some(self.direction()),
            "cols" => self.column_count(),
            "rows" => self.row_count(),
            "elems" => self.matrix.nonzeros(),
            "qelems" => self.products().len(),
            "bins" => self.columns.binaries,
            "ints" => self.columns.integers,
            "qconstrs" => self.count(Part::QuadraticRow),
            "soss" => self.count(Part::Set),
            "indicators" => self.count(Part::Indicator),
            "cones" => self.count(Part::Cone),
            "expcones" => self.count(Part::ExponentialCone),
            "multiobjs" => self.objective_count(),
            "ismip" => self.is_mip().into(),
            "hasqobj" => (!self.products().is_empty()).into(),
            // No problem here can have these.
            "affinecones" | "hasbranchfactor" | "hasnlobj" | "haspsdobj" | "lmiconstrs"
            | "nlconstrs" | "nlelems" | "psdcols" | "psdconstrs" | "psdelems" | "psdlens"
            | "symmats" => 0,
            _ => return None,
        };
        Some(count.try_into().unwrap_or(i32::MAX))
    }

    /// ObjConst, and MinElem, MaxElem and the like. Those leave out zero and infinity, and are 0
    /// if nothing else is left.
    pub fn double_attribute(&self, name: &str) -> Option<f64> {
        let name = name.to_ascii_lowercase();
        let (pick, kind): (fn(f64, f64) -> f64, _) = match name.split_at_checked(3)? {
            ("obj", "const") => return Some(self.objective.constant),
            ("min", kind) => (f64::min, kind),
            ("max", kind) => (f64::max, kind),
            _ => return None,
        };
        let sizes = self.numbers(kind)?.map(f64::abs);
        let sizes = sizes.filter(|size| *size > 0.0 && size.is_finite());
        Some(sizes.reduce(pick).unwrap_or(0.0))
    }

    fn numbers(&self, kind: &str) -> Option<Box<dyn Iterator<Item = f64> + '_>> {
        let (columns, rows, quadratic) = (&self.columns, &self.rows, self.quadratic_rows.iter());
        let value = |product: &Product| product.value;
        Some(match kind {
            "elem" => Box::new(self.matrix.cells().map(|(_, _, value)| value)),
            "bound" => Box::new(columns.lower.iter().chain(&columns.upper).copied()),
            "cost" => Box::new(columns.costs.iter().copied()),
            "rhs" => Box::new(rows.lower.iter().chain(&rows.upper).copied()),
            "qcost" => Box::new(self.products().iter().map(value)),
            "qelem" => Box::new(quadratic.flat_map(|it| &it.products).map(value)),
            "qlelem" => Box::new(quadratic.flat_map(|it| &it.row.linear.values).copied()),
            "qrhs" => Box::new(quadratic.map(|it| it.row.right_side)),
            _ => return None,
        })
    }
}
