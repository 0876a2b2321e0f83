//! Keeps cut-out masks and the images of textures on the GPU.

use std::collections::HashMap;

use pick3d::{AlphaMask, Wrap};
use pick3d_io::{Model, Texture};
use wgpu::util::DeviceExt;
use wgpu::{FilterMode, TextureFormat, TextureUsages, TextureView};

use super::targets::texture_descriptor;

const IMAGE: TextureFormat = TextureFormat::Rgba8UnormSrgb;
/// Once images take this many bytes, further ones are shrunk to `SMALL_SIDE`, lest the GPU run out of memory.
const BUDGET: usize = 1 << 30;
const SMALL_SIDE: u32 = 1024;

pub(super) struct Textures {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// One white texel, for faces with no mask or no image.
    white: TextureView,
    masks: HashMap<u64, TextureView>,
    images: HashMap<usize, TextureView>,
    samplers: HashMap<([wgpu::AddressMode; 2], FilterMode), wgpu::Sampler>,
    image_bytes: usize,
    /// Why some images are not drawn.
    pub(super) failures: Vec<String>,
}

impl Textures {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let descriptor = texture_descriptor([1, 1], IMAGE, TextureUsages::TEXTURE_BINDING);
        let white = device.create_texture_with_data(queue, &descriptor, Default::default(), &[255; 4]);
        let (masks, images, samplers, image_bytes, failures) = Default::default();
        let (device, queue, white) = (device.clone(), queue.clone(), white.create_view(&Default::default()));
        Self { device, queue, white, masks, images, samplers, image_bytes, failures }
    }

    /// A mask that is too large for the GPU cuts nothing out.
    pub(super) fn mask(&mut self, mask: Option<&AlphaMask>) -> (TextureView, wgpu::Sampler) {
        let limit = self.device.limits().max_texture_dimension_2d;
        let Some(mask) = mask.filter(|mask| mask.size().iter().all(|&side| side <= limit)) else {
            return self.blank();
        };
        let view = self.masks.entry(mask.key()).or_insert_with(|| {
            let texels: Vec<_> = mask.texels().map(|opaque| 255 * u8::from(opaque)).collect();
            let descriptor =
                texture_descriptor(mask.size(), TextureFormat::R8Unorm, TextureUsages::TEXTURE_BINDING);
            let texture =
                self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), &texels);
            texture.create_view(&Default::default())
        });
        (view.clone(), self.sampler(mask.wraps(), FilterMode::Nearest))
    }

    /// An image that cannot be decoded is white, and is noted in `failures`.
    pub(super) fn image(&mut self, texture: Option<(&Model, &Texture)>) -> (TextureView, wgpu::Sampler) {
        let Some((model, texture)) = texture else { return self.blank() };
        if !self.images.contains_key(&texture.image()) {
            let view = match model.decode_image(texture.image()) {
                Ok(image) => self.upload(image.size, image.rgba),
                Err(error) => {
                    self.failures.push(error.to_string());
                    self.white.clone()
                }
            };
            self.images.insert(texture.image(), view);
        }
        (self.images[&texture.image()].clone(), self.sampler(texture.wraps(), FilterMode::Linear))
    }

    fn blank(&mut self) -> (TextureView, wgpu::Sampler) {
        (self.white.clone(), self.sampler([Wrap::Clamp; 2], FilterMode::Nearest))
    }

    /// Uploads its mipmaps, from the largest that fits.
    fn upload(&mut self, size: [u32; 2], rgba: Vec<u8>) -> TextureView {
        let Self { device, queue, .. } = self;
        let limit =
            if self.image_bytes < BUDGET { device.limits().max_texture_dimension_2d } else { SMALL_SIDE };
        let smaller = |(size, rgba): &(_, Vec<_>)| (*size != [1, 1]).then(|| halved(*size, rgba));
        let levels = std::iter::successors(Some((size, rgba)), smaller);
        let (sizes, levels): (Vec<_>, Vec<_>) =
            levels.skip_while(|(size, _)| size.iter().any(|&side| side > limit)).unzip();
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: sizes.len() as u32,
            ..texture_descriptor(sizes[0], IMAGE, TextureUsages::TEXTURE_BINDING)
        };
        let texels = levels.concat();
        self.image_bytes += texels.len();
        let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), &texels);
        texture.create_view(&Default::default())
    }

    fn sampler(&mut self, wraps: [Wrap; 2], filter: FilterMode) -> wgpu::Sampler {
        let modes = wraps.map(|wrap| match wrap {
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            _ => wgpu::AddressMode::Repeat,
        });
        let make = || {
            self.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: modes[0],
                address_mode_v: modes[1],
                mag_filter: filter,
                min_filter: filter,
                mipmap_filter: match filter {
                    FilterMode::Linear => wgpu::MipmapFilterMode::Linear,
                    FilterMode::Nearest => wgpu::MipmapFilterMode::Nearest,
                },
                ..Default::default()
            })
        };
        self.samplers.entry((modes, filter)).or_insert_with(make).clone()
    }
}

/// Each texel is the root mean square of four, which is close to their mean in linear light. Alpha is not drawn.
fn halved(size: [u32; 2], rgba: &[u8]) -> ([u32; 2], Vec<u8>) {
    let half_size = size.map(|side| (side / 2).max(1));
    let ([width, height], [half_width, half_height]) =
        (size.map(|side| side as usize), half_size.map(|side| side as usize));
    // A side of one texel counts it twice.
    let (right, down) = (4 * usize::from(width > 1), 4 * width * usize::from(height > 1));
    let square = |at: usize| u32::from(rgba[at]) * u32::from(rgba[at]);
    let mean = |at| {
        ((square(at) + square(at + right) + square(at + down) + square(at + right + down)) as f32 / 4.0)
            .sqrt()
    };
    let mut half = Vec::with_capacity(half_width * half_height);
    for y in 0..half_height {
        for x in 0..half_width {
            let at = 8 * (y * width + x);
            half.push([(mean(at) + 0.5) as u8, (mean(at + 1) + 0.5) as u8, (mean(at + 2) + 0.5) as u8, 255]);
        }
    }
    (half_size, half.into_flattened())
}
